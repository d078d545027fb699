"""Goals of logic and counting: quantifiers, finite sums, the built-in facts and assumptions, then z3."""
