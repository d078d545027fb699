"""Text to model and back: the grammar, imports, names and types, and the printer."""
