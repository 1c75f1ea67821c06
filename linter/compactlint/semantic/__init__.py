"""What the code's names refer to, worked out without evaluating it."""
