"""The two-way parts from which a puzzle puts together its puzz.link URL and its pzprv3 file."""
