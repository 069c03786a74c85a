"""Normalising, splitting and language packs. Every offset counts code points of the text as given."""
