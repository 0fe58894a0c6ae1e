"""The window proof: a tile set is one to one on boards of every size. docs/how-it-works.md has the induction."""
