"""What every other folder stands on. Nothing here knows a formula, a puzzle or a tile.

The modules are independent tools, so start at the one you need: `errors`, `files` for reading and writing, `progress`,
`cache`, `parallel` for worker processes, `grid` for arrays of cells, and the package `sat` for the SAT solver.
"""
