"""The parts of an audit. They read the layout's results as plain numbers, and share no code with it."""


class FlawError(Exception):
    """A place at which a saved reduction is not what it claims to be."""
