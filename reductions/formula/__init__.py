"""Formulas: reading them, evaluating them, and lowering them to a network of small relations."""
