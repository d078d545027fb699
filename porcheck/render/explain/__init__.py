"""A statement and its proof for a referee: `proofs` says what, and `documents` writes it as text or LaTeX."""
