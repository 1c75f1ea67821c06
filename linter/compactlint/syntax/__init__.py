"""One small IR and a front end per language: the only code that knows a parser."""
