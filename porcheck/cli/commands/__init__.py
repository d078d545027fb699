"""Each module defines one typer function, `command`, which takes the module's name.

`porcheck --help` imports them all, so a command imports what it needs inside its function. An `InputError`
that it raises becomes exit code 2.
"""
