"""A paper's marked formulas, as claims. It is trusted: what it does not know is a located error."""
