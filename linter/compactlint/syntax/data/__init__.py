"""The front ends for JSON, YAML and TOML."""
