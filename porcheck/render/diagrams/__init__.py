"""Hasse diagrams: `figure` says what is shown, `layout` where, and each other module writes one format."""
