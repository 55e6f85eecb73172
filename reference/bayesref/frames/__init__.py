"""Model solutions for assignments that pass factors as DataFrames."""
