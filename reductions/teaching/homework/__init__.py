"""Homework: sheets of exercises, their keys, and the marking of answers.

A puzzle and some seeds go in, and a sheet for each student comes out, to print or as a page. Start at `sheets.py`.
Later the key and the students' answers go in, as CSV files, and marks come out. For that, start at `marking.py`.
"""
