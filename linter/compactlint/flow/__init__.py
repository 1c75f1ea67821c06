"""Follows a reply to the history and to the counters.

A compacting call is answered with a made-up reply whose parts carry taints, and the evaluator runs the user's own
filters, serializers and accumulators on it. These modules then read the run's events to see what arrived where.
"""
