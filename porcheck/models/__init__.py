"""The search for points and worlds: counterexamples, and models that show non-vacuity. None is trusted."""
