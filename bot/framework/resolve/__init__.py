"""Resolves the people and channels that arguments name, and checks consent."""
