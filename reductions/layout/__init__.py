"""Lays a network of relations out on a grid of squares, as small as it can.

In come a formula (`source.Source`) and the relations that a tile set has tiles for (`offers.Offers`). Out goes a
`plan.Layout`: the lowered network, and a plan that says what stands on each square. The layout knows no puzzle.

Start at `engine`. It gets a first drawing from `drawings`, which is by `planar` or by `routed`, and shrinks that with
`compaction`. Two modules stand apart: `as_drawn` takes a plan that the user drew, and `wiregrid` lays out wire grids.
"""
