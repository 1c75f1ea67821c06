"""What every other package may use: spans, paths, findings, rule declarations, fix intents and budgets."""
