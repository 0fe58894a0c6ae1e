"""Tilepaint, whose rows and columns are linear equations. See docs/fivecells-tilepaint.md."""
