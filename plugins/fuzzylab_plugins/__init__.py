"""The built-in plugins, one sub-package each."""
