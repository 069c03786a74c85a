"""Token ids for an encoder: of plain texts, and of texts with gaps where a name stood."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from tokenizers import Tokenizer

_TOKENS_EACH_SIDE = 200
_MOST_TOKENS = 500
WINDOW = 254


class Tokeniser:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        frame = tokenizer.encode("").ids
        self._opening, self._closing = frame[:1], frame[1:]
        self.mask, self.unknown = (
            next((found for name in names if (found := tokenizer.token_to_id(name)) is not None), 0)
            for names in (("<mask>", "[MASK]"), ("<unk>", "[UNK]"))
        )
        self.marks = [*frame, self.mask]

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        return cls(Tokenizer.from_file(str(folder / "tokenizer.json")))

    def windows(self, texts: Sequence[str]) -> list[list[list[int]]]:
        """Each text as one row of ids or, if it is long, as several of equal length."""
        return list(map(self._windows, self.pieces(texts)))

    def ends(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text as one row. A long one keeps its beginning and its end, where verdicts mostly stand."""
        half = WINDOW // 2
        return [self._framed(ids[:half] + ids[half:][-half:]) for ids in self.pieces(texts)]

    def pairs(self, pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
        """Each pair of texts as one row, however long."""
        typed = [(_as_text(first), _as_text(second)) for first, second in pairs]
        return [row.ids for row in self._tokenizer.encode_batch_fast(typed)]

    def located(self, text: str) -> tuple[list[list[int]], list[int]]:
        """The windows of a text, and where each token within their frames ends in it."""
        encoding = self._tokenizer.encode(text.replace("<", "‹"), add_special_tokens=False)
        return self._windows(encoding.ids), [end for _, end in encoding.offsets]

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """The ids alone, with no frame."""
        return [
            row.ids
            for row in self._tokenizer.encode_batch_fast(list(map(_as_text, texts)), add_special_tokens=False)
        ]

    def with_gaps(self, texts: Sequence[Sequence[str]]) -> list[list[int]]:
        """Each text is the list of its stretches between the gaps, which stand as the mask token."""
        stretches = iter(self.pieces([piece for pieces in texts for piece in pieces]))
        rows = []
        for pieces in texts:
            before, *others = (next(stretches) for _ in pieces)
            ids = before[-_TOKENS_EACH_SIDE:]
            for piece in others:
                ids += [self.mask, *piece[:_TOKENS_EACH_SIDE]]
            rows.append(self._framed(ids[:_MOST_TOKENS]))
        return rows

    def _windows(self, ids: list[int]) -> list[list[int]]:
        size = math.ceil(len(ids) / math.ceil(len(ids) / WINDOW)) if ids else 1
        return [self._framed(ids[i : i + size]) for i in range(0, len(ids) or 1, size)]

    def _framed(self, ids: list[int]) -> list[int]:
        return self._opening + ids + self._closing


def _as_text(text: str) -> str:
    """A "<mask>" that the writer typed is text, not a gap."""
    return text.replace("<", "< ")
