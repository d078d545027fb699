"""Terminal, JSON, diagrams, LaTeX and HTML."""
