"""From a declaration to its verdict. The only code that builds a Verdict."""
