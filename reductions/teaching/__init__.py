"""Explains reductions to people: a reduction or a gadget goes in, and a page, a picture or a text comes out.

Start at `arguments.py`, which argues one gadget step by step, or at `lesson.py`, which writes the interactive lesson.
`homework/` makes and marks sheets, `live/` serves the live page, and `paper/` writes a tile set's proof as a paper.
`page/` holds the templates, styles and scripts of all the pages.
"""
