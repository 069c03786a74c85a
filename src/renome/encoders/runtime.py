"""Runs an adapted encoder on ONNX Runtime, one text a call, so that no text's result depends on another."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray

from renome.encoders.adapters import digest
from renome.encoders.pretrained import Pretrained
from renome.encoders.tokenising import Tokeniser
from renome.errors import RenomeError
from renome.progress import note
from renome.storage.models import Arrays
from renome.storage.outputs import cache_folder

_GRAPH_VERSION = 1  # raise it when build_graph changes, so that cached graphs are made again
_GRAPHS_KEPT = 10
_VNNI = {"AVX512_CLX", "AVX512_ICL"}  # NumPy's names for the processor families that have it


Vectors = NDArray[np.float32]


class Encoder:
    """`adapter` holds the low-rank pairs that `AdapterTrainer` made for the encoder with this fingerprint.

    `layers` are those whose states are wanted, counted from 1; by default the last.
    """

    def __init__(self, name: str, fingerprint: str, adapter: Arrays, layers: Sequence[int] = ()) -> None:
        self._pretrained = Pretrained(name)
        if self._pretrained.fingerprint != fingerprint:
            raise RenomeError(
                f"{self._pretrained.folder} is not the {name} that the model was trained on; fetch that."
            )
        config = self._pretrained.config
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text per core beats all cores on one text
        if not _VNNI & set(np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())):
            # Older x86 processors overflow in signed 8-bit products unless told to take a slower way.
            options.add_session_config_entry("session.x64quantprecision", "1")
        with ThreadPoolExecutor(1) as background:
            graph = self._cached_graph(fingerprint, adapter, layers or [config["num_hidden_layers"]])
            session = background.submit(
                onnxruntime.InferenceSession, graph, options, ["CPUExecutionProvider"]
            )
            self.tokeniser = Tokeniser.from_folder(self._pretrained.folder)
            self._session = session.result()
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        positions = self._pretrained.weight("embeddings.position_embeddings.weight")[first:]
        self._positions = positions + self._pretrained.weight("embeddings.token_type_embeddings.weight")[0]

    def gap_vectors(self, texts: Sequence[Sequence[str]]) -> Vectors:
        """For each text with gaps, the mean of all its token states, then the mean of the gaps' states."""

        def pooled(ids: list[int]) -> Vectors:
            states = self.states(ids)
            return np.concatenate(
                [states.mean(axis=0), states[np.equal(ids, self.tokeniser.mask)].mean(axis=0)]
            )

        return np.stack(on_all_cores(pooled, self.tokeniser.with_gaps(texts)))

    def mean_vectors(self, texts: Sequence[str]) -> Vectors:
        """For each text, the mean of its token states. A long one is read window by window."""

        def pooled(windows: list[list[int]]) -> Vectors:
            total = np.sum([self.states(ids).sum(axis=0) for ids in windows], axis=0)
            return np.asarray(total / sum(map(len, windows)))

        return np.stack(on_all_cores(pooled, self.tokeniser.windows(texts)))

    def states(self, ids: list[int]) -> Vectors:
        """A row for each token, with the chosen layers side by side."""
        words = np.concatenate([self._pretrained.word_vector(token) for token in ids])
        outputs = self._session.run(None, {"embeddings": (words + self._positions[: len(ids)])[None]})
        return np.asarray(np.concatenate(outputs, axis=2)[0])

    def _cached_graph(self, fingerprint: str, adapter: Arrays, layers: Sequence[int]) -> Path:
        name = digest(adapter, _GRAPH_VERSION, fingerprint, list(layers))
        path = cache_folder() / f"encoder-{name}.onnx"
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                from renome.encoders.graph import build_graph

                note("Preparing the model for this computer. This happens once.")
                with TemporaryDirectory(dir=path.parent) as scratch:
                    (Path(scratch) / path.name).write_bytes(build_graph(self._pretrained, adapter, layers))
                    (Path(scratch) / path.name).replace(path)
            path.touch()
        # Each fine-tuned model, and each fold of one, leaves a graph.
        with suppress(OSError):  # another run may be using or removing one
            for old in sorted(path.parent.glob("encoder-*.onnx"), key=os.path.getmtime)[:-_GRAPHS_KEPT]:
                old.unlink()
        return path


def on_all_cores(work: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    pool = ThreadPoolExecutor(
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    )
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
