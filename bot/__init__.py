"""ramblebot: remixes a Discord server's own history."""
