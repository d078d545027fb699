"""Answers about the preorder, as text and as JSON. Every key is always present."""
