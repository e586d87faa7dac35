"""Data sets, objectives, and the one training loop."""
