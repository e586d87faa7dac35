"""Proteins as plain data: reading, writing, selecting and matching."""
