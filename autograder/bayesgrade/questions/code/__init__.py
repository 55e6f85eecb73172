"""What the kinds that run student code share: running cases, comparing and diagnosing."""
