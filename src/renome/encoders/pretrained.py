"""An encoder's weights as published, read from disk as they are needed."""

import hashlib
import json
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from renome.encoders.hub import encoder_folder
from renome.errors import RenomeError


class Pretrained:
    def __init__(self, name: str) -> None:
        self.folder = encoder_folder(name)
        self.config = json.loads((self.folder / "config.json").read_text(encoding="utf-8"))
        try:
            opened: Any = safe_open(self.folder / "model.safetensors", "numpy")
        except SafetensorError as error:
            raise RenomeError(
                f"The encoder in {self.folder} is damaged; delete it and fetch it again."
            ) from error
        self._file = opened
        self._keys = {key.removeprefix("roberta."): key for key in self._file.keys()}  # noqa: SIM118
        # The vocabulary is two thirds of the encoder, and a run needs little of it.
        words = self._file.get_slice(self._keys["embeddings.word_embeddings.weight"])
        self.word_vector = lru_cache(maxsize=30_000)(lambda token: words[token : token + 1])

    def weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(self._keys[name]), dtype=np.float32)

    @property
    def fingerprint(self) -> str:
        """Differs between encoders, and between versions of one."""
        norms = sorted(name for name in self._keys if "LayerNorm" in name and name.startswith(("enc", "emb")))
        return hashlib.sha256(b"".join(self.weight(name).tobytes() for name in norms)).hexdigest()[:16]
