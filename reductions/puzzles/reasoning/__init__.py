"""Deductions that a person can follow, from a board's rules alone. Nothing here sees a tile, a plan or a formula."""
