"""What users type. `catalogue` lists it all, and no command imports another."""
