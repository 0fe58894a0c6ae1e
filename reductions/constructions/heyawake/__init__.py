"""Heyawake on a grid of wires, in the compact design and in the paper's. See docs/heyawake.md."""
