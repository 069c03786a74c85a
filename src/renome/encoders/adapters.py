"""Tells adapters apart by their content."""

import hashlib

from renome.storage.models import Arrays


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
