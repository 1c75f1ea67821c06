"""A static linter for the Claude API's compaction and context editing."""

__version__ = "0.1.1"
