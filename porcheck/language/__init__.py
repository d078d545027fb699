"""The `.por` language: declarations, their grammar, names and types, and their text."""
