"""Finds tiles. It proves nothing: whoever asks for a search says how a find is to be judged."""
