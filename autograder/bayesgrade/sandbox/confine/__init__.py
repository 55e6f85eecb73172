"""The Linux protections that keep student code away from the answers."""
