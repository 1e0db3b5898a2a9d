"""discord.py: events in, replies out. No other package imports discord."""
