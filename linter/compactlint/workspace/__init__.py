"""The files being linted: root, settings, discovery, reading and the cache."""
