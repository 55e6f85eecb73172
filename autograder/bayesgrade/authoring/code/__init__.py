"""The code part of an assignment: its stub, its model solution and its cases."""
