"""How long one request takes, and how much memory."""
