"""Results for people to read: explanations, notebook displays and HTML pages."""
