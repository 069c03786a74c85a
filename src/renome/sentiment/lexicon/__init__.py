"""Hajič's polarity lexicon, and the twins of `renome sentiment lexicon export`, `import` and `grow`."""

from renome.sentiment.lexicon.growing import grow
from renome.sentiment.lexicon.tables import export, import_

__all__ = ["export", "grow", "import_"]
