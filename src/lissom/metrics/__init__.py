"""Measures of an ensemble: validity, fidelity, diversity and flexibility."""
