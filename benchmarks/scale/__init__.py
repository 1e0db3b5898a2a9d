"""How the bot holds up on millions of messages and a thousand servers."""
