"""Message text to tokens and back. No I/O."""
