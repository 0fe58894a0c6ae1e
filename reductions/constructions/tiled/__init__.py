"""Boards of square tiles, which any puzzle can have: a plan is laid out, and stamped."""
