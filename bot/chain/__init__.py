"""Markov chains as numpy arrays. No I/O; randomness is an argument."""
