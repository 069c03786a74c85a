"""Finding people in text from the nominative of their names."""

from renome.text.names.finder import Found, LeftOut, Mention, PeopleFinder
from renome.text.names.person import Person

__all__ = ["Found", "LeftOut", "Mention", "PeopleFinder", "Person"]
