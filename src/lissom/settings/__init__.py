"""Defaults, limits and errors. Nothing here imports torch."""
