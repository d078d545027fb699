"""Terms to z3 and sympy, and back. What they answer here is only a hint."""
