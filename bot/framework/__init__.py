"""What all commands share: a `Request` in, a `Reply` out, and no Discord objects."""
