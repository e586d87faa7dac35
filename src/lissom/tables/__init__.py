"""Tables of vectors in NPY, NPZ and CSV files."""
