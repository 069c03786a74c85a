"""How a sentence portrays one person in it: negative, neutral or positive."""

from typing import TYPE_CHECKING

from renome.lazy import on_first_use

if TYPE_CHECKING:
    from renome.portrayal.base import LABELS
    from renome.portrayal.commands import evaluate, predict, train
    from renome.portrayal.estimators import LinearPortrayal, PortrayalModel, TransformerPortrayal
    from renome.portrayal.hiding import Target
    from renome.portrayal.loading import load_model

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
        "base": "LABELS",
        "commands": "evaluate predict train",
        "estimators": "LinearPortrayal PortrayalModel TransformerPortrayal",
        "hiding": "Target",
        "loading": "load_model",
    },
)
