"""What every other folder stands on: errors, files, progress, the cache, worker processes, arrays and the SAT solver.

Nothing here knows a formula, a puzzle or a tile.
"""
