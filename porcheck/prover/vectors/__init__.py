"""Goals about vectors, as goals about the entries of their Gram matrix."""
