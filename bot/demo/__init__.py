"""A fictional, model-written server, and a tour of the bot on it."""
