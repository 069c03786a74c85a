"""Opens a shipped model by its name, or any other by its folder."""

from os import PathLike
from pathlib import Path

from renome.errors import RenomeError
from renome.portrayal.base import PortrayalModel
from renome.portrayal.linear import LinearPortrayal
from renome.portrayal.transformer import TransformerPortrayal
from renome.storage.models import read_model

ModelChoice = str | PathLike[str] | PortrayalModel | None

SHIPPED = Path(__file__).parent / "shipped"
_SHIPPED_NAMES = ("default", "fast")
_KINDS = {model.kind: model for model in (TransformerPortrayal, LinearPortrayal)}


def load_model(model: ModelChoice = None) -> PortrayalModel:
    if isinstance(model, PortrayalModel):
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
    loaded = _KINDS[kind](start=str(model))
    loaded.card_, loaded.arrays_ = card, arrays
    return loaded
