"""Examples for claims with sequences, vectors and random variables: models, and counterexamples."""
