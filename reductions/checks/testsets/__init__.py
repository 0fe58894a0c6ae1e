"""Boards that are made to order: test sets with known counts, and boards with few regions."""
