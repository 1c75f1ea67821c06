"""The language server: the same engine, with the editor's buffers as overlays."""
