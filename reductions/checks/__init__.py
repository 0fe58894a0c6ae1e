"""The checks that a user can run. A reduction, a tile set or a board comes in, and a report goes out.

    verify          lists the formula's models and the board's solutions, and matches them. Start here.
    counting        only counts both sides, for when there are too many to list. It uses `cuts` and `ganak`.
    audit           proves one reduction one to one, without listing anything.
    gadget_proofs   proves a tile set, for all its boards at once.
    probing         gives the truth table of any board.
    testsets        makes boards with known answers, to check other people's solvers.

"Four kinds of evidence" in docs/how-it-works.md says what each check shows, and what it trusts.
"""
