"""Readers of prose, which is stored a paragraph a message."""
