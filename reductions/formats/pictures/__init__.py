"""Pictures of boards, plans, graphs and gadgets.

Start at `dispatch.py`. It takes any such object and gives a `Drawing`, which `drawing.py` defines as a list of simple
shapes. `svg.py` and `tikz.py` write a drawing as text, and `convert.py` as PNG or PDF.

A board is drawn by `printed_board.py`, with its signal by `signals.py`, and with its gadgets named by `overlay.py`.
A *place* is a cell or an edge that takes an answer. It *moves* if its value depends on the variables, and the moving
places together are the *signal*.
"""
