"""Checks whole projects for the command line and the server, reusing what is cached."""
