"""What the standard libraries' functions and methods do to values. Both languages share one table."""
