"""The fast model: softmax regression on the words around the name. It needs no download."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from numpy.typing import NDArray

from renome.machine import can_start_workers, in_processes
from renome.portrayal.base import Chunks, Portrayer, Targets
from renome.portrayal.features import features
from renome.portrayal.hiding import hide_names
from renome.storage.models import Arrays

_WORTH_WORKERS = 4  # chunks


class LinearPortrayer(Portrayer):
    kind, _chunk = "linear", 5000

    def _logits(self, chunks: Chunks) -> Iterator[NDArray[Any]]:
        work = partial(_scored, self.arrays_)
        spread = len(chunks) >= _WORTH_WORKERS and can_start_workers()
        return in_processes(work, chunks) if spread else map(work, chunks)


def _scored(arrays: Arrays, targets: Targets) -> NDArray[Any]:
    return features(hide_names(targets)).times(arrays["head.weight"]) + arrays["head.bias"]
