"""What `import porcheck` offers."""
