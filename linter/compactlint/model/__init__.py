"""What rules read: a request, its edits and fields, and what became of its reply."""
