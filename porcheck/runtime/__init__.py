"""What keeps a run repeatable: its time limit, and the libraries' global settings."""
