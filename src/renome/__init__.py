"""How the news portrays named people over time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from renome.errors import RenomeError

if TYPE_CHECKING:
    from renome import annotate, portrayal, sentiment, similarity, text
    from renome.annotation import agreement
    from renome.text.names import Person
    from renome.tracking import Tracking, demo, people, track
    from renome.web import serve

__all__ = [
    "Person",
    "RenomeError",
    "Tracking",
    "agreement",
    "annotate",
    "demo",
    "people",
    "portrayal",
    "sentiment",
    "serve",
    "similarity",
    "text",
    "track",
]
_HOMES = {"Person": "renome.text.names", "agreement": "renome.annotation", "serve": "renome.web"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts quickly.
    if name not in __all__:
        raise AttributeError(f"module 'renome' has no attribute '{name}'")
    if name in ("annotate", "portrayal", "sentiment", "similarity", "text"):
        return import_module(f"renome.{name}")
    return getattr(import_module(_HOMES.get(name, "renome.tracking")), name)
