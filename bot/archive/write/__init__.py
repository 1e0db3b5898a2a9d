"""Storing and erasing messages, from Discord and from imports."""
