"""Searches that know the seam of one puzzle's tiles."""
