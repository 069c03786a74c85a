"""How far annotators agree."""

from renome.annotation.commands import agreement
from renome.annotation.cost import cost_effectiveness

__all__ = ["agreement", "cost_effectiveness"]
