"""What the games and statistics work out from a view: questions, signature words and trends."""
