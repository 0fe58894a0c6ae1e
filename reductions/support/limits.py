"""The limits of a compilation."""

DEFAULT_MAX_CELLS = 200_000_000
MAX_EFFORT = 1000
