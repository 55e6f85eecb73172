"""What runs inside a worker. Imports here are eager: a confined worker may be unable to read us."""
