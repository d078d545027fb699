"""Finds a coupling of the two runs under which the solver sees the law of its own protocol.

Think of each draw and coin as a function of its law and of an independent uniform seed. Fix the solver's
choices: two causal systems that agree for every fixed sequence of choices agree for every solver. A draw or
coin of A then takes the seed of a partner, a draw or coin of B or of a handler, or else a seed of its own.
A's seeds are independent and uniform, so that its run has the right law, if

1. partners are distinct in every run; and
2. no partner that is selected at random comes from a family (a statement, over all its instances) that any
   selection looks at, directly or through a law. Given the seeds of the families that select, the selected
   seeds are then still fresh.

Partners with equal laws have equal values, by induction on A's time, and from that each field must follow.

Coins of A that only their own instance sees may be summed out instead, against coins of the compiler that
nothing else claims: for all values of everything else, each outcome of the fields must have the same total
probability on both sides. "Everything else" must then be independent of the summed coins; see `summing`.

A search that fails refutes nothing.
"""
