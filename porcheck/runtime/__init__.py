"""What keeps a run repeatable: its time limit, z3's steps, the libraries' settings, and whole files."""
