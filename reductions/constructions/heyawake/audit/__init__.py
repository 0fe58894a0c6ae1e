"""Proves one wire grid from its board and its rules. What the compiler says of it is only a guess to confirm."""
