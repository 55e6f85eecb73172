"""Model solutions, their test cases and the known mistakes. Students never receive these."""
