"""The registry, its hooks, and giving a component its settings."""
