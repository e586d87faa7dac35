"""What users call: one function for each command."""
