"""Findings that a user has accepted, by an ignore comment or a baseline."""
