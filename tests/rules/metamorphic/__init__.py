"""Seeded rewrites of a project that keep its meaning, so that no finding may change."""
