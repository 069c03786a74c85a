"""The count of what was read, and of what could not be used."""

from collections import Counter
from dataclasses import dataclass, field

from renome.errors import RenomeError

REPEAT = "the same as an earlier row"
EXAMPLES = 3


@dataclass
class Tally:
    """How many rows met one fate, and where the first few are."""

    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, example: str, count: int = 1) -> None:
        self.count += count
        if len(self.examples) < EXAMPLES:
            self.examples.append(example)


@dataclass
class Intake:
    """`skipped` and `undated` are keyed by the reason."""

    sources: list[str] = field(default_factory=list)
    languages: Counter[str] = field(default_factory=Counter)
    skipped: dict[str, Tally] = field(default_factory=dict)
    undated: dict[str, Tally] = field(default_factory=dict)

    @property
    def articles(self) -> int:
        return self.languages.total()

    def skip(self, reason: str, example: str) -> None:
        self.skipped.setdefault(reason, Tally()).add(example)

    def check_not_empty(self) -> None:
        if not self.articles:
            raise RenomeError(" ".join(["There is no article to read; check the input.", *self.problems()]))

    def problems(self) -> list[str]:
        return [
            f"{tally.count:,} {noun if tally.count == 1 else noun + 's'} {fate}: {reason} "
            f"({'; '.join(tally.examples)}{'; …' if tally.count > len(tally.examples) else ''})."
            for noun, fate, tallies in (
                ("row", "left out", self.skipped),
                ("article", "undated", self.undated),
            )
            for reason, tally in tallies.items()
        ]
