"""The ways from a formula to a board. Each has a folder, and answers for itself through the classes of `base.py`."""
