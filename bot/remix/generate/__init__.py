"""Walks chains into sentences, and sentences into replies. It never queries the archive."""
