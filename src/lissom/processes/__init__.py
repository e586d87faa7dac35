"""Diffusions, bridges and solvers: mathematics on tensors, free of proteins."""
