"""Builds the ONNX graph of some of an encoder's layers, with the adapter merged in."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from renome.encoders.adapters import UNFUSED
from renome.encoders.pretrained import Pretrained
from renome.storage.models import Arrays

_SMOOTHING = 0.7  # SmoothQuant's alpha: how much of an input's range moves into the weights


def build_graph(encoder: Pretrained, adapter: Arrays, layers: range, *, quantised: bool) -> bytes:
    """A graph over one text's states (1, tokens, width). Before layer 0, they are the summed embeddings."""
    config = encoder.config
    graph, states = _Graph(encoder, adapter, config["layer_norm_eps"], quantised), "states"
    if layers.start == 0:
        states = graph.node("LayerNormalization", [states, *graph.norm("embeddings")], epsilon=graph.epsilon)
    for number in layers:
        layer = f"encoder.layer.{number}."
        together = graph.linear(
            states, *(f"{layer}attention.self.{part}" for part in ("query", "key", "value"))
        )
        parts = [f"{together}.{i}" for i in range(3)]
        graph.nodes.append(helper.make_node("Split", [together], parts, axis=2))
        attended = graph.fused("MultiHeadAttention", parts, num_heads=config["num_attention_heads"])
        states = graph.add_and_norm(attended, states, layer + "attention.output")
        inner = graph.fused("Gelu", [graph.linear(states, layer + "intermediate.dense")])
        states = graph.add_and_norm(inner, states, layer + "output")
    shape = [1, "tokens", config["hidden_size"]]
    first, last = (helper.make_tensor_value_info(n, TensorProto.FLOAT, shape) for n in ("states", states))
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [first], [last], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    return bytes(model.SerializeToString())


class _Graph:
    def __init__(self, encoder: Pretrained, adapter: Arrays, epsilon: float, quantised: bool) -> None:
        self.encoder, self.adapter, self.epsilon, self.quantised = encoder, adapter, epsilon, quantised
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return str(self.constants[-1].name)

    def node(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def fused(self, operator: str, inputs: list[str], **attributes: Any) -> str:
        return self.node(operator, inputs, domain="com.microsoft", **attributes)

    def norm(self, block: str) -> list[str]:
        return [
            self.constant(self.encoder.weight(f"{block}.LayerNorm.{part}")) for part in ("weight", "bias")
        ]

    def add_and_norm(self, inner: str, residual: str, block: str) -> str:
        terms = [self.linear(inner, block + ".dense"), residual]
        if UNFUSED not in self.adapter:
            return self.fused("SkipLayerNormalization", terms + self.norm(block), epsilon=self.epsilon)
        summed = self.node("Add", terms)
        return self.node("LayerNormalization", [summed, *self.norm(block)], epsilon=self.epsilon)

    def linear(self, states: str, *names: str) -> str:
        """One product for the named layers, which read the same input; in 8 bits if `quantised`.

        A few of XLM-R's channels are far larger than the rest and would leave those no precision, so each
        channel is first scaled down by its measured peak, and its weights up (SmoothQuant, Xiao et al.).
        """
        matrix = np.concatenate([self.merged(name) for name in names])
        bias = np.concatenate([self.encoder.weight(f"{name}.bias") for name in names])
        if not self.quantised:
            product = self.node("MatMul", [states, self.constant(matrix.T.copy())])
            return self.node("Add", [product, self.constant(bias)])
        if (peaks := self.adapter.get(f"{names[0]}.peaks")) is not None:
            widths = np.abs(matrix).max(axis=0).clip(1e-4)
            smoothing = peaks.astype(np.float32).clip(1e-2) ** _SMOOTHING / widths ** (1 - _SMOOTHING)
            matrix, states = matrix * smoothing, self.node("Mul", [states, self.constant(1 / smoothing)])
        scales = np.abs(matrix).max(axis=1).clip(1e-8) / 127
        codes = np.round(matrix.T / scales).astype(np.int8, order="C")
        inputs = [states, self.constant(codes), self.constant(scales), "", self.constant(bias)]
        return self.fused("DynamicQuantizeMatMul", inputs)

    def merged(self, name: str) -> NDArray[np.float32]:
        matrix = self.encoder.weight(f"{name}.weight")
        if f"{name}.lora_A" not in self.adapter:
            return matrix
        up, down = (self.adapter[f"{name}.lora_{part}"].astype(np.float32) for part in "BA")
        return np.asarray(matrix + up @ down)
