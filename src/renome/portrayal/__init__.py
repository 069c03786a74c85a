"""How a sentence portrays one person in it: negative, neutral or positive."""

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
