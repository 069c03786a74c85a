"""A small fictional corpus, to show the report without any data of one's own."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from renome.portrayal.loading import ModelChoice
from renome.storage.outputs import check_free
from renome.tracking.pipeline import track
from renome.tracking.result import Tracking, file_names

NEWS = Path(__file__).parent / "fictional-news.tsv"
PEOPLE = ("Helen Ashgrove", "Martin Quillfeather", "Nadia Brackwater")


def demo(*, out: str | PathLike[str] = "renome-demo", model: ModelChoice = None) -> Tracking:
    """Track three made-up candidates through a made-up election, and write the report into `out`."""
    check_free(Path(out), file_names("csv"))
    result = replace(track(NEWS, PEOPLE, model=model, period="week"), fiction=True)
    result.write(out)
    return result
