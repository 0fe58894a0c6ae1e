"""Boards and reductions as files: text, pzprv3, puzz.link URLs and saved reductions."""
