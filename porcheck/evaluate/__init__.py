"""A term at a point, exactly or as a rigorous interval."""
