"""The rules, one to a file. A file named `some_rule.py` holds the rule `some-rule`."""
