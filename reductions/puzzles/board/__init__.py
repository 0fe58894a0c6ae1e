"""A board as named planes, and its filling. There is no solver and no codec here, and no word of any one puzzle."""
