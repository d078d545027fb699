"""What `import porcheck` offers."""

from porcheck.api.display import register_displays

register_displays()
