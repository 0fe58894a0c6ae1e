"""Material for a class: the interactive lesson and the worksheets."""
