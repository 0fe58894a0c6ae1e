"""Homework: sheets of exercises, their keys, and the marking of answers."""
