"""Games and statistics."""
