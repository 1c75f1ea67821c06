"""Times compactlint beside ast-grep and Semgrep. README.md says how to run it."""
