"""Whether a reduction says something: a model of it, or a proof that it is vacuous."""
