"""Goals about arbitrary sequences, as goals about finitely many of their members and totals."""
