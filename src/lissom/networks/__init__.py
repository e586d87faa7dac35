"""The networks, and the file format that stores them."""
