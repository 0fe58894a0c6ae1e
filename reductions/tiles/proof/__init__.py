"""Proves that a set of square tiles gives just the intended solutions, on boards of every size.

A `Stamper` comes in. A `Proof` goes out, with the missing fillings put in or with the faults found (`evidence.py`).
Start at `window/proving.py`: `window/` is the proof itself. `truth_tables.py` and `alone.py` work out fillings that a
tile file leaves out, and `trial.py` tests a proved set on a few whole boards.
"""
