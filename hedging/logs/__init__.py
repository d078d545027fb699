"""Users' own choice logs: reading them, running the learners on them, and writing the results."""
