"""From a declaration to every goal that must hold. It is trusted, so it has no search, solver or prose."""
