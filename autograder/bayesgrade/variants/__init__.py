"""Which numbers each student has: choosing a variant, and how variants are stored."""
