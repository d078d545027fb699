"""Goals about random variables, as goals about one outcome and about finitely many expectations."""
