"""Reward classes, each with a proper cover of its gap functions and a check of the menus that it allows."""
