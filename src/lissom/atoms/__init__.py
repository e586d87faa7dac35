"""From C-alphas to all atoms, and on to a force field."""
