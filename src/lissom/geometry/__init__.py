"""Superposition, neighbours, constraints and elastic modes."""
