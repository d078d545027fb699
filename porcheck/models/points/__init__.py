"""Searches for evidence against a goal. Only `confirm` and the check of a path decide what counts."""
