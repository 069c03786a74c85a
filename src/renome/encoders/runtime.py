"""Runs an adapted encoder on ONNX Runtime, one text a call, so that no text's result depends on another."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray

from renome.encoders.pretrained import Pretrained
from renome.encoders.tokenising import GapTokeniser
from renome.errors import RenomeError
from renome.progress import note
from renome.storage.models import Arrays
from renome.storage.outputs import cache_folder

_GRAPH_VERSION = b"1"  # raise it when build_graph changes, so that cached graphs are made again
_VNNI = {"AVX512_CLX", "AVX512_ICL"}  # NumPy's names for the processor families that have it


class Encoder:
    """`adapter` holds the low-rank pairs that `AdapterTrainer` made for the encoder with this fingerprint."""

    def __init__(self, name: str, fingerprint: str, adapter: Arrays) -> None:
        self._pretrained = Pretrained(name)
        if self._pretrained.fingerprint != fingerprint:
            raise RenomeError(
                f"{self._pretrained.folder} is not the {name} that the model was trained on; fetch that."
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text per core beats all cores on one text
        if not _VNNI & set(np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())):
            # Older x86 processors overflow in signed 8-bit products unless told to take a slower way.
            options.add_session_config_entry("session.x64quantprecision", "1")
        with ThreadPoolExecutor(1) as background:
            graph = self._cached_graph(fingerprint, adapter)
            session = background.submit(
                onnxruntime.InferenceSession, graph, options, ["CPUExecutionProvider"]
            )
            self.tokeniser = GapTokeniser(self._pretrained.folder)
            self._session = session.result()
        positions = self._pretrained.weight("embeddings.position_embeddings.weight")[self.tokeniser.pad + 1 :]
        self._positions = positions + self._pretrained.weight("embeddings.token_type_embeddings.weight")[0]

    def vectors(self, texts: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """For each text with gaps, the mean of all its token states, then the mean of the gaps' states."""
        rows = self.tokeniser.encode(texts)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        pool = ThreadPoolExecutor(cores)
        try:
            return np.stack(list(pool.map(self._vector, rows)))
        finally:
            pool.shutdown(cancel_futures=True)

    def _vector(self, ids: list[int]) -> NDArray[np.float32]:
        embeddings = (
            np.concatenate([self._pretrained.word_vector(token) for token in ids])
            + self._positions[: len(ids)]
        )
        states = self._session.run(None, {"embeddings": embeddings[None]})[0][0]
        return np.concatenate([states.mean(axis=0), states[np.equal(ids, self.tokeniser.mask)].mean(axis=0)])

    def _cached_graph(self, fingerprint: str, adapter: Arrays) -> Path:
        digest = hashlib.sha256(_GRAPH_VERSION + fingerprint.encode())
        for name in sorted(adapter):
            digest.update(adapter[name].tobytes())
        path = cache_folder() / f"encoder-{digest.hexdigest()[:20]}.onnx"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                from renome.encoders.graph import build_graph

                note("Preparing the model for this computer. This happens once.")
                with TemporaryDirectory(dir=path.parent) as scratch:
                    (Path(scratch) / path.name).write_bytes(build_graph(self._pretrained, adapter))
                    (Path(scratch) / path.name).replace(path)
        return path
