"""Chat logs in plain text: one reader, and a layout for each program that writes them."""
