"""`reduce serve`: a page on which a formula's board follows as it is typed."""
