"""Exact minimax in finite worlds: the game of a protocol, merging, symmetry, certificates, obstructions."""
