"""The limits of a compilation."""

DEFAULT_MAX_CELLS = 200_000_000
"""A larger board is refused, unless the user raises the limit."""
MAX_EFFORT = 1000
"""The most effort that a layout may be given."""
