"""Chooses the entry points to evaluate, and asks the rules about each request that turns up."""
