"""Parses what was typed, and resolves the people and channels that it names."""
