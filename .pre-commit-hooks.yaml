- id: compactlint
  name: compactlint
  description: Find faults in how code uses the Claude API's compaction and context editing.
  entry: compactlint check --staged
  language: python
  # A commit that only deletes files names none, and can still bring out a fault.
  always_run: true
  # Each run reads the whole project and starts its own workers, so one run for all files is quickest.
  require_serial: true
