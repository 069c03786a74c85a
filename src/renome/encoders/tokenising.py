"""Token ids for a text with gaps, each gap standing as the encoder's mask token."""

import json
from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from renome.errors import RenomeError

_TOKENS_EACH_SIDE = 200
_MOST_TOKENS = 500


class GapTokeniser:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        if self.config["model_type"] not in ("xlm-roberta", "roberta"):
            raise RenomeError(
                f"The encoder in {folder} is a {self.config['model_type']}; use an XLM-R or RoBERTa."
            )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self.first, self.last, self.mask, self.pad, self.unknown = (
            self._tokenizer.token_to_id(token) or 0 for token in ("<s>", "</s>", "<mask>", "<pad>", "<unk>")
        )

    def encode(self, texts: Sequence[Sequence[str]]) -> list[list[int]]:
        """Each text is the list of its stretches between the gaps."""
        # A "<mask>" that the writer typed is text, not a gap.
        flat = [piece.replace("<", "< ") for pieces in texts for piece in pieces]
        encodings = iter(self._tokenizer.encode_batch_fast(flat, add_special_tokens=False))
        rows = []
        for pieces in texts:
            before, *others = (next(encodings).ids for _ in pieces)
            ids = before[-_TOKENS_EACH_SIDE:]
            for piece in others:
                ids += [self.mask, *piece[:_TOKENS_EACH_SIDE]]
            rows.append([self.first, *ids[:_MOST_TOKENS], self.last])
        return rows
