"""A normal form for real terms, and exact calculus on it. Nothing here searches."""
