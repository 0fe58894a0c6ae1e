"""Writes boards and reductions to files, and reads them back.

Start at `output.py`, which turns a board, a solution or a reduction into text, a puzz.link URL, pzprv3, JSON, a plan or
a picture. The way back is `board_reading.py`, which takes a file or a link and gives a board, and `saved.py`, which
loads a whole reduction. `pictures/` does the drawing.
"""
