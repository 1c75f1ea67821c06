"""Turns what a rule wants changed into text edits, and applies them."""
