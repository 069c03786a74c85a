"""Trains a low-rank adapter (LoRA) and a head on a frozen encoder. Needs the `train` extra."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from renome.encoders.adapters import UNFUSED, head_name
from renome.encoders.tokenising import Tokeniser
from renome.errors import RenomeError, missing_extra
from renome.progress import with_progress
from renome.storage.models import Arrays

try:
    import peft
    import torch
    import transformers
except ImportError as error:
    raise missing_extra("Fine-tuning needs torch", "train") from error

_RANK = 32
_LOWEST_LAYERS = re.compile(r"\.[01]\.")  # left as they are, which saves their backward pass
_QUANTISED = re.compile(r"encoder\..*\.(query|dense)")  # the key and the value share the query's input
_EXIT_WEIGHT = 0.3  # in the loss, beside the last head's 1
_SORTING_POOL = 50  # batches whose rows are sorted by length together, so that little is padding


@dataclass(frozen=True)
class Schedule:
    epochs: float = 2
    learning_rate: float = 4e-4
    batch_size: int = 32
    seed: int = 0
    token_dropout: float = 0.0  # the share of tokens that are replaced by the unknown one
    label_smoothing: float = 0.0


class AdapterTrainer:
    """Any Hugging Face encoder with an adapter, under a linear head on the mean token.

    With `gaps`, the head also reads the mean of the mask tokens. Each layer among `exits` gets a head of its
    own, so that a text can leave the encoder early.
    """

    def __init__(
        self,
        source: str | Path,
        classes: int,
        *,
        gaps: bool = False,
        exits: Sequence[int] = (),
        seed: int = 0,
    ) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(seed)
        self._gaps = gaps
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._half = (
            torch.cuda.is_bf16_supported()
            if torch.cuda.is_available()
            else torch.cpu._is_avx512_bf16_supported()
        )
        encoder, self.tokeniser = _open(source, torch.bfloat16 if self._half else torch.float32)
        self._pad = encoder.config.pad_token_id or 0
        linear = [
            n for n, m in encoder.named_modules() if isinstance(m, torch.nn.Linear) and "pooler" not in n
        ]
        upper = [name for name in linear if not _LOWEST_LAYERS.search(name)]
        adapter = peft.LoraConfig(r=_RANK, lora_alpha=_RANK, target_modules=upper or linear)
        self._encoder = peft.inject_adapter_in_model(adapter, encoder).to(self._device)
        width = (1 + gaps) * encoder.config.hidden_size
        self._heads = {layer: torch.nn.Linear(width, classes).to(self._device) for layer in (*exits, -1)}
        self._trained = {
            f"{head_name(layer)}.{part}": parameter
            for layer, head in self._heads.items()
            for part, parameter in head.named_parameters()
        }
        for name, parameter in self._encoder.named_parameters():
            if parameter.requires_grad:
                parameter.data = parameter.data.float()
                self._trained[name.removesuffix(".default.weight")] = parameter

    def arrays(self) -> Arrays:
        return {name: parameter.detach().cpu().numpy().copy() for name, parameter in self._trained.items()}

    def shipping_arrays(self, rows: Sequence[Sequence[int]] = ()) -> Arrays:
        """The adapter in half precision and, given rows, the peak of each layer's inputs over them."""
        arrays = {
            name: a if name.startswith("head.") else a.astype(np.float16) for name, a in self.arrays().items()
        }

        arrays[UNFUSED] = np.ones(1, dtype=np.float16)

        def watch(name: str, module: Any, inputs: Any) -> None:
            peaks = inputs[0].abs().amax(dim=(0, 1)).float().cpu().numpy().astype(np.float16)
            arrays[name] = np.maximum(arrays.get(name, peaks), peaks)

        layers = [(name, m) for name, m in self._encoder.named_modules() if _QUANTISED.fullmatch(name)]
        hooks = [module.register_forward_pre_hook(partial(watch, f"{name}.peaks")) for name, module in layers]
        if rows:
            self.logits(rows)
        for hook in hooks:
            hook.remove()
        return arrays

    def restore(self, arrays: Arrays) -> None:
        for name, parameter in self._trained.items():
            parameter.data.copy_(torch.from_numpy(arrays[name].astype(np.float32)))

    def fit(
        self,
        rows: Sequence[Sequence[int]],
        targets: NDArray[np.float32],
        schedule: Schedule,
        after_step: Callable[[int, int], None] = lambda step, steps: None,
    ) -> None:
        """`targets` has a row of class weights for each row of token ids."""
        random = np.random.default_rng(schedule.seed)
        epochs = [_batches(rows, schedule.batch_size, random) for _ in range(math.ceil(schedule.epochs))]
        batches = [batch for epoch in epochs for batch in epoch][
            : math.ceil(len(epochs[0]) * schedule.epochs)
        ]
        # Raising B faster than A (LoRA+) makes the most of a short run.
        fast = [p for name, p in self._trained.items() if name.endswith("lora_B")]
        slow = [p for name, p in self._trained.items() if not name.endswith("lora_B")]
        groups = [
            {"params": fast, "lr": schedule.learning_rate * 2},
            {"params": slow, "lr": schedule.learning_rate / 2},
        ]
        optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
        rate = transformers.get_linear_schedule_with_warmup(optimiser, len(batches) // 20, len(batches))
        for step, batch in enumerate(with_progress(batches, "Training"), start=1):
            self._encoder.train()
            logits = self._logits([self._blurred(rows[i], schedule.token_dropout, random) for i in batch])
            wanted = torch.from_numpy(targets[batch]).to(self._device)
            *early, last = (
                torch.nn.functional.cross_entropy(of_head, wanted, label_smoothing=schedule.label_smoothing)
                for of_head in logits
            )
            (last + _EXIT_WEIGHT * sum(early)).backward()
            torch.nn.utils.clip_grad_norm_(fast + slow, 1.0)
            optimiser.step()
            rate.step()
            optimiser.zero_grad()
            after_step(step, len(batches))

    def logits(self, rows: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        self._encoder.eval()
        result = np.empty((len(rows), self._heads[-1].out_features), dtype=np.float32)
        order = np.argsort([len(row) for row in rows])
        with torch.no_grad():
            for batch in np.array_split(order, math.ceil(len(rows) / 48)):
                result[batch] = self._logits([rows[i] for i in batch])[-1].cpu().numpy()
        return result

    def _blurred(self, row: Sequence[int], share: float, random: np.random.Generator) -> list[int]:
        dropped = (random.random(len(row)) < share) & ~np.isin(row, self.tokeniser.marks)
        return [int(token) for token in np.where(dropped, self.tokeniser.unknown, row)]

    def _logits(self, rows: Sequence[Sequence[int]]) -> list[Any]:
        """Of each head, the last layer's last."""
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, -1).to(self._device)
        real = ids >= 0
        with (
            torch.autocast(self._device.type, torch.bfloat16, enabled=self._half),
            peft.helpers.disable_input_dtype_casting(self._encoder),
        ):
            output = self._encoder(ids.where(real, self._pad), attention_mask=real, output_hidden_states=True)
        states = [*output.hidden_states, output.last_hidden_state]
        weights = torch.stack([real, ids == self.tokeniser.mask] if self._gaps else [real], dim=1).float()
        weights /= weights.sum(2, keepdim=True)
        return [head((weights @ states[layer].float()).flatten(1)) for layer, head in self._heads.items()]


def _open(source: str | Path, dtype: Any) -> tuple[Any, Tokeniser]:
    try:
        config = transformers.AutoConfig.from_pretrained(source)
        config.update({"attention_probs_dropout_prob": 0.0, "hidden_dropout_prob": 0.05})
        # The fused attention's backward pass is slower on short texts.
        encoder = transformers.AutoModel.from_pretrained(
            source, config=config, dtype=dtype, attn_implementation="eager"
        )
        if (Path(source) / "tokenizer.json").is_file():
            return encoder, Tokeniser.from_folder(Path(source))
        return encoder, Tokeniser(transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer)
    except (OSError, ValueError) as error:
        raise RenomeError(
            f"Could not open the encoder {source}; check its name or folder, and the connection."
        ) from error


def _batches(rows: Sequence[Sequence[int]], size: int, random: np.random.Generator) -> list[list[int]]:
    order = random.permutation(len(rows)).tolist()
    batches = []
    for start in range(0, len(order), size * _SORTING_POOL):
        pool = sorted(order[start : start + size * _SORTING_POOL], key=lambda i: len(rows[i]))
        batches += [pool[i : i + size] for i in range(0, len(pool), size)]
    return [batches[i] for i in random.permutation(len(batches))]
