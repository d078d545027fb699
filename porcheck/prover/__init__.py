"""Decides one goal, for claims and obligations alike."""
