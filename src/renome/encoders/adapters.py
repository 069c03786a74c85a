"""An adapter's arrays: what its heads are called, and what tells it from another."""

import hashlib
import re

from renome.storage.models import Arrays

# Marks an adapter that runs without ONNX Runtime's SkipLayerNormalization, which costs a sixth of the time.
# In 8 bits the other rounding moves probabilities by hundredths, so models saved without the mark keep it.
UNFUSED = "unfused"


def head_name(layer: int) -> str:
    """Of the head that reads this layer; -1 is the last."""
    return "head" if layer == -1 else f"head.{layer}"


def exits_of(arrays: Arrays) -> list[int]:
    """The layers before the last that have a head."""
    return sorted(int(found[1]) for name in arrays if (found := re.fullmatch(r"head\.(\d+)\.bias", name)))


def digest(adapter: Arrays, *details: object) -> str:
    summed = hashlib.sha256(repr(details).encode())
    for name in sorted(adapter):
        summed.update(adapter[name].tobytes())
    return summed.hexdigest()[:20]


class Adapter:
    """Compares by content, so that the folds of a cross-validation can share an encoder and its results."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays, self._digest = arrays, digest(arrays)

    def __hash__(self) -> int:
        return hash(self._digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Adapter) and other._digest == self._digest
