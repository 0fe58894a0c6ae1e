"""Pictures of boards, plans, graphs and gadgets.

`dispatch.py` takes any such object and gives a `Drawing`, which is a list of simple shapes. `svg.py` and `tikz.py`
write a drawing as text, and `convert.py` as PNG or PDF.
"""
