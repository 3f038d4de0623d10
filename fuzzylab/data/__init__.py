"""Tables: reading them from files, and encoding their columns as numbers."""
