"""The TypeScript and JavaScript front end, on tree-sitter."""
