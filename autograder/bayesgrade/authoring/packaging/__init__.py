"""What a build writes: the kit, the Gradescope bundle and the Docker files."""
