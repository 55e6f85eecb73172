"""What runs inside Gradescope's image."""
