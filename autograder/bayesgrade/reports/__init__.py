"""A Result as Gradescope JSON, terminal text or HTML."""
