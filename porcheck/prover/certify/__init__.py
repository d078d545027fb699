"""Turns what the calculus found into theorems of the kernel. A mistake here can only lose a theorem."""
