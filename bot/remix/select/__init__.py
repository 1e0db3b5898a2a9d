"""Finds the text that a request is about, and builds chains from it."""
