"""Frozen, typed, hashable objects: terms, declarations, theories and verdicts."""
