"""Decides whether a fix is safe, unsafe or not to be offered. `verdict.py` is the way in."""
