"""The ways from a formula to a board. Each ends in a `Construction`, so no command needs to tell them apart."""
