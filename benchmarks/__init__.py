"""Measures ramblebot from outside, through its command line, beside markovify and cobe."""
