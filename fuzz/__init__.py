"""Fuzzers for the front ends, the analysis and the fixers. README.md says how to run them."""
