"""How a sentence portrays one person in it: negative, neutral or positive."""

from typing import TYPE_CHECKING

from renome.lazy import on_first_use

if TYPE_CHECKING:
    from renome.portrayal.base import LABELS, PortrayalModel
    from renome.portrayal.commands import evaluate, predict, train
    from renome.portrayal.hiding import Target
    from renome.portrayal.linear import LinearPortrayal
    from renome.portrayal.loading import load_model
    from renome.portrayal.transformer import TransformerPortrayal

__all__ = [
    "LABELS",
    "LinearPortrayal",
    "PortrayalModel",
    "Target",
    "TransformerPortrayal",
    "evaluate",
    "load_model",
    "predict",
    "train",
]
__getattr__ = on_first_use(
    __name__,
    {
        "base": "LABELS PortrayalModel",
        "commands": "evaluate predict train",
        "hiding": "Target",
        "linear": "LinearPortrayal",
        "loading": "load_model",
        "transformer": "TransformerPortrayal",
    },
)
