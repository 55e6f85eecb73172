"""From whatever was handed in to a Submission."""
