"""The Python front end: an outline cuts a module into chunks, and libcst parses those that are needed."""
