"""Select, build, walk, render: everything between a view of an archive and a finished text."""
