"""Parses what was typed or filled in, with no I/O."""
