"""Drawing fresh numbers for a term, or for each student."""
