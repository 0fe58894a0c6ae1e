"""Solves boards from their rules. Nothing here sees a tile, a plan or a formula."""
