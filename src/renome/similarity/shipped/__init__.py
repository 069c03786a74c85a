"""The two similarity models in the package."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from renome.similarity.alignment import Alignment
from renome.similarity.kernel_ridge import KernelRidge
from renome.storage.estimators import load_estimator

if TYPE_CHECKING:
    from renome.similarity.cross_encoder import CrossEncoder

ALIGNMENT, NETWORK = Path(__file__).parent / "default", Path(__file__).parent / "cross-encoder"


def shipped_alignment() -> Alignment:
    model: Alignment = load_estimator(ALIGNMENT, "similarity", [Alignment, KernelRidge])
    return model


@cache
def shipped_network() -> "CrossEncoder":
    from renome.similarity.cross_encoder import CrossEncoder

    model: CrossEncoder = load_estimator(NETWORK, "similarity", [CrossEncoder])
    return model
