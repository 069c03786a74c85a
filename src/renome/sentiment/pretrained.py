"""XLM-R under a sentiment adapter, and MiniLM, as sources of one vector for each text."""

from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from renome.encoders.adapters import UNFUSED, Adapter
from renome.encoders.hub import FINGERPRINTS, MINILM, XLM_R
from renome.progress import with_progress
from renome.text.packs import spelled

if TYPE_CHECKING:
    from renome.encoders.runtime import Encoder
    from renome.sentiment.finetuned import FineTuned

SHIPPED = Path(__file__).parent / "shipped"
_LAYERS = (8, 12)  # the last has narrowed to the adapter's labels; an earlier one keeps the rest
_CHUNK = 256
_MOST_KEPT = 40_000


@cache
def shipped_network() -> "FineTuned":
    from renome.sentiment.loading import load_model

    network: Any = load_model().part(None)
    return network  # type: ignore[no-any-return]


def text_vectors(adapter: Adapter, texts: list[str], lang: str | None) -> NDArray[np.float32]:
    """The mean token in a middle layer, and then in the last."""
    return _vectors(*_running(XLM_R, adapter, _LAYERS), texts, lang)


def paraphrase_vectors(texts: list[str], lang: str | None) -> NDArray[np.float32]:
    return _vectors(*_running(MINILM, Adapter({UNFUSED: np.ones(1)}), ()), texts, lang)


def _vectors(
    encoder: "Encoder", kept: dict[str, Any], texts: list[str], lang: str | None
) -> NDArray[np.float32]:
    texts = [spelled(text, lang) for text in texts]
    found = {text: kept.get(text) for text in texts}
    new = [text for text, vector in found.items() if vector is None]
    for start in with_progress(range(0, len(new), _CHUNK), f"Reading {len(new):,} texts"):
        chunk = new[start : start + _CHUNK]
        found |= zip(chunk, encoder.mean_vectors(chunk).astype(np.float16), strict=True)
    kept.update((text, found[text]) for text in new[: _MOST_KEPT - len(kept)])
    return np.array([found[text] for text in texts], dtype=np.float32)


@lru_cache(maxsize=3)
def _running(name: str, adapter: Adapter, layers: tuple[int, ...]) -> tuple["Encoder", dict[str, Any]]:
    from renome.encoders.runtime import Encoder

    return Encoder(name, FINGERPRINTS[name], adapter.arrays, layers), {}


def apply_head(vectors: NDArray[np.float32], weight: NDArray[Any], bias: NDArray[Any]) -> NDArray[np.float64]:
    # Row by row, since a matrix product's rounding would depend on the number of rows.
    return np.array([weight @ vector[-weight.shape[1] :] for vector in vectors]) + bias  # type: ignore[no-any-return]
