"""Audits one wire grid from its board and its rules. What the compiler says of it is only a guess to confirm.

The board, the replayed network and the compiler's hints come in. A line of the report goes out, or a `FlawError`.
Start at `windows.py`, which has the argument. `claims.py` turns the hints into the claim that is to be shown,
`functions.py` holds its truth tables, and `crops.py` asks a solver about one window.
"""
