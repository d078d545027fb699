"""The search for a reduction's choices: its coupling above all. Nothing here is trusted."""
