- id: compactlint
  name: compactlint
  description: Find faults in how code uses the Claude API's compaction and context editing.
  entry: compactlint check --force-exclude
  language: python
  files: (?i)\.(py|ipynb|[cm]?[jt]s|[jt]sx|jsonc?|jsonl|ndjson|ya?ml|toml)$
  # Each run reads the whole project and starts its own workers, so one run for all files is quickest.
  require_serial: true
