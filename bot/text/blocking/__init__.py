"""Tells whether finished text holds a word that a server has blocked."""
