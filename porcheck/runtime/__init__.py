"""What keeps a run repeatable: its time limit, the libraries' global settings, and files written whole."""
