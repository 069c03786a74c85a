"""Runs an adapted encoder on ONNX Runtime, one text a call, so that no text's result depends on another."""

import os
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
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
from renome.machine import cores, on_all_cores
from renome.progress import note
from renome.storage.cache import cache_folder
from renome.storage.models import Arrays

_GRAPH_VERSION = 3  # raise it when build_graph changes, so that cached graphs are made again
_GRAPHS_KEPT = 10
_RUN = 16
_GPU = "CUDAExecutionProvider" in onnxruntime.get_available_providers()  # which has no 8-bit product
_PROVIDERS = ["CUDAExecutionProvider"] * _GPU + ["CPUExecutionProvider"]
_VNNI = {"AVX512_CLX", "AVX512_ICL"}  # NumPy's names for the processor families that have it


Vectors = NDArray[np.float32]


class Encoder:
    """`adapter` holds the low-rank pairs that `AdapterTrainer` made for the encoder with this fingerprint.

    `layers` are those whose states are wanted, counted from 1; by default the last. The layers up to each
    are one stage, and a text need not go through all stages.
    """

    def __init__(self, name: str, fingerprint: str, adapter: Arrays, layers: Sequence[int] = ()) -> None:
        self._pretrained = Pretrained(name)
        if self._pretrained.fingerprint != fingerprint:
            raise RenomeError(
                f"{self._pretrained.folder} is not the {name} that the model was trained on; fetch that."
            )
        config = self._pretrained.config
        graphs = self._cached_graphs(fingerprint, adapter, layers or [config["num_hidden_layers"]])
        with ThreadPoolExecutor(1) as background:
            sessions = background.map(_open_session, graphs)
            self.tokeniser = Tokeniser.from_folder(self._pretrained.folder)
            self._stages = list(sessions)
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        positions = self._pretrained.weight("embeddings.position_embeddings.weight")[first:]
        self._positions = positions + self._pretrained.weight("embeddings.token_type_embeddings.weight")[0]

    def gap_vectors(
        self,
        texts: Sequence[Sequence[str]],
        extras: Vectors,
        settled: Callable[[int, Vectors], bool] = lambda *_: False,
    ) -> list[tuple[int, Vectors]]:
        """For each text with gaps, its last stage, and there the mean of all its states and of the gaps'.

        Its row of `extras` ends the vector. A text stops at the first stage at which `settled` holds.
        """

        def pooled(run: list[tuple[list[int], Vectors]]) -> list[tuple[int, Vectors]]:
            rows, own = zip(*run, strict=True)
            found = [(0, np.empty(0, dtype=np.float32))] * len(rows)
            going = {i: self._embedded(ids) for i, ids in enumerate(rows)}
            gaps = [np.equal(ids, self.tokeniser.mask) for ids in rows]
            for stage in range(len(self._stages)):
                for i in list(going):
                    states = going[i] = self._advanced(stage, going[i])
                    means = states.mean(axis=0), states[gaps[i]].mean(axis=0)
                    found[i] = stage, np.concatenate([*means, own[i]])
                    if settled(*found[i]):
                        del going[i]
            return found

        return in_runs(pooled, list(zip(self.tokeniser.with_gaps(texts), extras, strict=True)))

    def mean_vectors(self, texts: Sequence[str]) -> Vectors:
        """For each text, the mean of its token states. A long one is read window by window."""

        def pooled(windows: list[list[int]]) -> Vectors:
            total = np.sum([self.states([ids])[0].sum(axis=0) for ids in windows], axis=0)
            return np.asarray(total / sum(map(len, windows)))

        return np.stack(on_all_cores(pooled, self.tokeniser.windows(texts)))

    def states(self, rows: Sequence[list[int]]) -> list[Vectors]:
        """For each row of ids, a row for each token, with the chosen layers side by side."""
        after = [list(map(self._embedded, rows))]
        for stage in range(len(self._stages)):
            after.append([self._advanced(stage, states) for states in after[-1]])
        return [np.concatenate(own, axis=1) for own in zip(*after[1:], strict=True)]

    def _embedded(self, ids: list[int]) -> Vectors:
        words = np.concatenate([self._pretrained.word_vector(token) for token in ids])
        return np.asarray(words + self._positions[: len(ids)])

    def _advanced(self, stage: int, states: Vectors) -> Vectors:
        return np.asarray(self._stages[stage].run(None, {"states": states[None]})[0][0])

    def _cached_graphs(self, fingerprint: str, adapter: Arrays, layers: Sequence[int]) -> list[Path]:
        name = digest(adapter, _GRAPH_VERSION, fingerprint, list(layers), _PROVIDERS)
        folder = cache_folder() / "graphs" / name
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / ".lock"):
            if not folder.exists():
                from renome.encoders.graph import build_graph

                note("Preparing the model for this computer. This happens once.")
                with TemporaryDirectory(dir=folder.parent) as scratch:
                    (made := Path(scratch) / name).mkdir()
                    for first, last in pairwise([0, *layers]):
                        graph = build_graph(self._pretrained, adapter, range(first, last), quantised=not _GPU)
                        (made / f"{last}.onnx").write_bytes(graph)
                    made.rename(folder)
            os.utime(folder)
            # Each fine-tuned model, and each fold of one, leaves its graphs.
            for old in sorted(folder.parent.glob("*/"), key=os.path.getmtime)[:-_GRAPHS_KEPT]:
                shutil.rmtree(old, ignore_errors=True)
        return [folder / f"{last}.onnx" for last in layers]


def _open_session(graph: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a text per core beats all cores on one text
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level = 4  # a failure is raised too
    if not _VNNI & set(np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())):
        # Older x86 processors overflow in signed 8-bit products unless told to take a slower way.
        options.add_session_config_entry("session.x64quantprecision", "1")
    try:
        return onnxruntime.InferenceSession(graph, options, _PROVIDERS)
    except Exception as error:  # its errors have no base class of their own
        raise RenomeError(f"The prepared model is damaged; delete {graph.parent} and run again.") from error


def in_runs(work: Callable[[list[Any]], list[Any]], items: list[Any], most: int = _RUN) -> list[Any]:
    """A run of texts goes through a stage together, while its weights are in the processor's cache."""
    size = min(_RUN, most, len(items) // cores() + 1)
    return list(chain(*on_all_cores(work, [items[i : i + size] for i in range(0, len(items), size)])))
