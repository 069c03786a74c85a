"""Opens a shipped model by its name, or any other by its folder."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from renome.errors import RenomeError
from renome.portrayal.base import Portrayer
from renome.portrayal.linear import LinearPortrayer
from renome.portrayal.transformer import TransformerPortrayer
from renome.storage.models import read_model

if TYPE_CHECKING:
    from renome.portrayal.estimators import PortrayalModel

ModelChoice = str | PathLike[str] | Portrayer | None

SHIPPED = Path(__file__).parent / "shipped"
_SHIPPED_NAMES = ("default", "fast")
_KINDS = {model.kind: model for model in (TransformerPortrayer, LinearPortrayer)}


def load_model(model: ModelChoice = None) -> "PortrayalModel":
    """The model as an estimator."""
    from renome.portrayal.estimators import LinearPortrayal, PortrayalModel, TransformerPortrayal

    if isinstance(opened := open_model(model), PortrayalModel):
        return opened
    loaded = (LinearPortrayal if opened.kind == "linear" else TransformerPortrayal)(str(model or "default"))
    loaded.card_, loaded.arrays_ = opened.card_, opened.arrays_
    return loaded


def open_model(model: ModelChoice = None) -> Portrayer:
    """The model for scoring alone."""
    if isinstance(model, Portrayer):
        return model
    model = model or "default"
    folder = SHIPPED / model if model in _SHIPPED_NAMES else Path(model)
    if not folder.is_dir():
        raise RenomeError(
            f"There is no model '{model}'; give --model default, fast, or a trained model's folder."
        )
    card, arrays = read_model(folder)
    del card["format"]
    task, kind = card.pop("task", None), card.pop("kind", None)
    if task != "portrayal" or kind not in _KINDS:
        raise RenomeError(f"{folder} holds no portrayal model; train one with renome portrayal train.")
    loaded = _KINDS[kind]()
    loaded.card_, loaded.arrays_ = card, arrays
    return loaded
