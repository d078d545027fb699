"""The `porcheck` command."""
