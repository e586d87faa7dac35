"""Ensembles, and the folders that hold them."""
