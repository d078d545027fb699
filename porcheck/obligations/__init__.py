"""The symbolic meaning of paradigms and reductions: each obligation as goals for the prover."""
