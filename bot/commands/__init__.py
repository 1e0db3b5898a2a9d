"""Commands: a `Request` in, a `Reply` out, and no Discord objects. `catalogue` lists them."""
