"""The graph of proved reductions: chains, classes, bounds and search."""
