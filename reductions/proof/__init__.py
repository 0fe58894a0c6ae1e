"""Evidence that a reduction is one to one: tile proofs, `verify` and `audit`; and the search for new tiles."""
