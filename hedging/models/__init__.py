"""Models that are fitted to a whole log: the logit, regressions, and weights that depend on the context."""
