"""From an assignment folder to a suite, a kit and a Gradescope bundle."""
