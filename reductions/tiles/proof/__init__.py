"""What proofs are made of: the window proof of square tiles, and the replay of a lowering."""
