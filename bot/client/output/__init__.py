"""Turns a reply into Discord messages, and sends them."""
