"""Commands that remix the history."""
