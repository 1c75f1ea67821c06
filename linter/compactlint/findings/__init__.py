"""Rules, what they find, and the ways to silence it."""
