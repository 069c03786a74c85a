"""One folder per language: its pack, its declension and its lists of names."""
