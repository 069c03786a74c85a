"""Groups the stories that tell one event in different words."""

from functools import partial

import numpy as np
import polars as pl

from renome.machine import on_all_cores
from renome.similarity.candidates import neighbours

MOST_DAYS_APART = 1
_CHARACTERS = 260
_RELATED_WORDING, _SAME_WORDING = 0.22, 0.45
_SAME_MEANING = 3.0
_MOST_PAIRS_FOR_MODEL = 3000
_BLOCK = 20_000  # stories in order of date; no event reaches from one block into the next


def with_events(mentions: pl.DataFrame, *, use_model: bool) -> tuple[pl.DataFrame, bool]:
    """Adds `event`, the number of its central story, and says whether the similarity model judged them.

    A story is read as its title and first sentence with a name. Without the model, the wording decides.
    """
    sentence = pl.col("sentence").filter(field="text").first().fill_null("")
    stories = (
        mentions.drop_nulls("date")
        .group_by("story", maintain_order=True)
        .agg(
            pl.col("date").min(),
            names="surface",
            text=pl.col("title").first() + " " + sentence,
        )
        .sort("date", "story")
    )
    if stories.height < 2 or mentions["outlet"].n_unique() < 2:
        return mentions.with_columns(event="story"), False
    use_model = use_model and stories.height <= _BLOCK
    blocks = on_all_cores(partial(_events, use_model=use_model), stories.iter_slices(_BLOCK))
    event = pl.col("story").replace(stories["story"], pl.concat([centres for centres, _ in blocks]))
    return mentions.with_columns(event=event), blocks[0][1]


def _events(stories: pl.DataFrame, use_model: bool) -> tuple[pl.Series, bool]:
    # All these stories share the names, which would make any two look alike.
    texts = [_without(names, text)[:_CHARACTERS] for names, text in stories.select("names", "text").rows()]
    days = stories["date"].to_physical().to_numpy()
    links, near = neighbours(texts, allowed=lambda pairs: np.ptp(days[pairs], axis=1) <= MOST_DAYS_APART)
    links, near = links[near >= _RELATED_WORDING], near[near >= _RELATED_WORDING]
    use_model = use_model and 0 < len(links) <= _MOST_PAIRS_FOR_MODEL
    if use_model:
        from renome.similarity.shipped import shipped_alignment

        margins = shipped_alignment().predict([(texts[a], texts[b]) for a, b in links]) - _SAME_MEANING
    else:
        margins = near.astype(float) - _SAME_WORDING
    centres = _centres(links[margins >= 0].tolist(), margins[margins >= 0].tolist(), stories.height)
    return stories["story"].gather(centres), use_model


def _without(names: list[str], text: str) -> str:
    for name in sorted(set(names), key=len, reverse=True):
        text = text.replace(name, "")
    return text


def _centres(links: list[list[int]], strengths: list[float], count: int) -> list[int]:
    """The best-linked story takes its free neighbours, and so on. No chain can then join distant events."""
    linked: list[list[int]] = [[] for _ in range(count)]
    weights = [0.0] * count
    for (a, b), strength in zip(links, strengths, strict=True):
        linked[a].append(b)
        linked[b].append(a)
        weights[a] += 1 + strength
        weights[b] += 1 + strength
    centres: dict[int, int] = {}
    for story in np.argsort(np.negative(weights), kind="stable").tolist():
        if story not in centres:
            centres |= {member: story for member in (story, *linked[story]) if member not in centres}
    return [centres[story] for story in range(count)]
