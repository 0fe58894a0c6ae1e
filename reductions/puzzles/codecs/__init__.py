"""Spells boards as other programs do: puzz.link URLs and pzprv3 files, both of pzprjs, and PencilBox files.

Layers go in and text comes out, and back again; PencilBox is only read. Each puzzle puts its `Codec` together from the
parts here. Start at `codec.py`. What surrounds a board's data, such as a URL's host, is left to `reductions.formats`.
"""
