"""What a board is: named planes of clues, a plane for the answer, and the rules of its puzzle.

A puzzle's class declares planes and rules, and a board is made of it from arrays. Out come the arrays that the rules
read, the violations of an answer, and a printout. There is no solver and no codec here, and no word of any one puzzle.
Start at `puzzle.py`; `declaring.py` reads the class, and `planes.py` and `answers.py` have what it can declare.
"""
