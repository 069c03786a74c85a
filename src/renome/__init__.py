"""How the news portrays named people over time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from renome.errors import RenomeError

if TYPE_CHECKING:
    from renome import portrayal, sentiment, similarity, text
    from renome.annotation import agreement
    from renome.text.names import Person
    from renome.tracking import Tracking, demo, people, track

__all__ = [
    "Person",
    "RenomeError",
    "Tracking",
    "agreement",
    "demo",
    "people",
    "portrayal",
    "sentiment",
    "similarity",
    "text",
    "track",
]
_HOMES = {"Person": "renome.text.names", "agreement": "renome.annotation"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts quickly.
    if name not in __all__:
        raise AttributeError(f"module 'renome' has no attribute '{name}'")
    if name in ("portrayal", "sentiment", "similarity", "text"):
        return import_module(f"renome.{name}")
    return getattr(import_module(_HOMES.get(name, "renome.tracking")), name)
