"""How a part of an audit reports what it finds."""


class FlawError(Exception):
    """A place at which a saved reduction is not what it claims to be."""


class UnprovedError(FlawError):
    """A gap in the proof. The board may yet be right."""


class Trusted(str):
    """A line of an audit's report that it has taken over from elsewhere, and not checked now."""


def require(condition: object, flaw: str) -> None:
    """Raise `FlawError` with this message unless a condition holds."""
    if not condition:
        raise FlawError(flaw)
