"""Articles to mentions, mentions to portrayal, portrayal to a timeline and a report."""

from typing import TYPE_CHECKING

from renome.lazy import on_first_use

if TYPE_CHECKING:
    from renome.tracking.discovery import people
    from renome.tracking.pipeline import track
    from renome.tracking.result import Tracking
    from renome.tracking.sample import demo

__all__ = ["Tracking", "demo", "people", "track"]
__getattr__ = on_first_use(
    __name__, {"discovery": "people", "pipeline": "track", "result": "Tracking", "sample": "demo"}
)
