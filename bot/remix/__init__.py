"""Everything between a view of an archive and a finished text: `select` builds chains, and `generate` walks them."""
