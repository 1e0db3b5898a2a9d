"""Pictures that come with replies."""
