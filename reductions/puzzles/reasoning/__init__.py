"""Finds deductions that a person can follow, from a board's rules alone.

A board with a few open places, and some given facts, come in. Out goes an argument, step by step and in words, for
what those facts force or for a contradiction. Read `facts` for the vocabulary, and then start at `deducing`.

    rule_instances       takes the rules apart into small instances.
    deducing             searches for an argument that cites a few of them at a time.
    steps                puts it in the order of telling.
    wording, sketching   give the sentences, and a board to read them by.

`deducing` keeps its state in `knowledge`, and puts its questions to `cores`, which tries `sampling` before a solver.
Nothing here sees a tile, a plan or a formula.
"""
