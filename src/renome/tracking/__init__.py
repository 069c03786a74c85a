"""Articles to mentions, mentions to portrayal, portrayal to a timeline and a report."""

from renome.tracking.discovery import people
from renome.tracking.pipeline import track
from renome.tracking.result import Tracking
from renome.tracking.sample import demo

__all__ = ["Tracking", "demo", "people", "track"]
