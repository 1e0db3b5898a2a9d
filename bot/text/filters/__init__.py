"""What the bot never says: secrets, slurs and blocked words."""
