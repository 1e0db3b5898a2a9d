"""Commands for a server's managers."""
