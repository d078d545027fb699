"""Exact minimax values and obstructions in finite worlds."""
