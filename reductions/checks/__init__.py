"""The checks that a user runs on a reduction or a board: `verify`, the counts, `audit` and truth tables."""
