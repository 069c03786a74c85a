"""How the news portrays named people over time."""

from typing import TYPE_CHECKING

from renome.errors import RenomeError
from renome.lazy import on_first_use

if TYPE_CHECKING:
    from renome import annotate, portrayal, sentiment, similarity, text
    from renome.annotation import agreement
    from renome.annotation.comments import comments
    from renome.encoders.hub import download
    from renome.text.names import Person
    from renome.tracking import Tracking, demo, people, track
    from renome.tracking.watching.collecting import Collected, collect
    from renome.web import serve

__all__ = [
    "Collected",
    "Person",
    "RenomeError",
    "Tracking",
    "agreement",
    "annotate",
    "collect",
    "comments",
    "demo",
    "download",
    "people",
    "portrayal",
    "sentiment",
    "serve",
    "similarity",
    "text",
    "track",
]
__getattr__ = on_first_use(
    __name__,
    {
        "": "annotate portrayal sentiment similarity text",
        "annotation": "agreement",
        "annotation.comments": "comments",
        "encoders.hub": "download",
        "text.names": "Person",
        "tracking": "Tracking demo people track",
        "tracking.watching.collecting": "Collected collect",
        "web": "serve",
    },
)
