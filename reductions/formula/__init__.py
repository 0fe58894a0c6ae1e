"""The compiler's front end: text goes in, and a `Formula`, then a `Network` of small relations, comes out.

Start at `model.py`, which defines `Formula`. `reading.py` tells the input languages apart, and hands each on:

    DIMACS, 3DM       dimacs.py
    an expression     tokenizer.py, ambiguity.py, expression.py --+
    a .bench circuit  bench.py, lookup_tables.py -----------------+--> circuit.py --> tseitin.py, counting_gates.py
    a drawn plan      diagram.py, drawn.py -----------------------+
    a graph, a grid   problems/

`lowering.py` rewrites a formula's network (`network.py`) until the tiles can say each relation.
`solving.py` lists a formula's models, and `assignment.py` reads and writes them.
"""
