"""Terms to z3 and sympy, and back. The only code that imports z3."""
