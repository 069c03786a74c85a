"""Gives the peers their models before the clock starts. They are kept in build/."""

import shutil
from pathlib import Path

from sklearn.metrics import f1_score

from benchmarks.inputs import FOLDER
from benchmarks.peers import fasttext_line, portrayal_network
from renome.encoders.adapters import digest
from renome.encoders.hub import XLM_R, encoder_folder
from renome.portrayal import load_model
from training import labelled
from training.shipping import tune_set


def merged_encoder() -> Path:
    """The default model as a Hugging Face folder, and as an ONNX file with plain dynamic int8."""
    import torch
    import transformers
    from onnxruntime.quantization import quantize_dynamic

    arrays = load_model().arrays_
    if ((folder := FOLDER / digest(arrays)) / "int8.onnx").exists():
        return folder
    tensors = {name: torch.tensor(array).float() for name, array in arrays.items()}
    encoder = transformers.AutoModel.from_pretrained(encoder_folder(XLM_R))
    for name, module in encoder.named_modules():
        if f"{name}.lora_A" in tensors:
            module.weight.data += tensors[f"{name}.lora_B"] @ tensors[f"{name}.lora_A"]
    encoder.save_pretrained(folder)
    shutil.copyfile(encoder_folder(XLM_R) / "tokenizer.json", folder / "tokenizer.json")
    weight = tensors["head.weight"][:, : 2 * encoder.config.hidden_size]  # the rest reads the words' model
    torch.save({"weight": weight, "bias": tensors["head.bias"]}, folder / "head.pt")

    class OneText(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.network = portrayal_network(str(folder))

        def forward(self, ids: torch.Tensor) -> torch.Tensor:
            states = self.network.roberta(ids)[0]
            self.network.classifier.pooled = torch.ones_like(ids).float(), (ids == 250001).float()
            return self.network.classifier(states)

    example, axes = torch.tensor([[0, 250001, 9, 2]]), {"ids": {1: "tokens"}}
    torch.onnx.export(
        OneText().eval(), example, folder / "float.onnx", input_names=["ids"], dynamic_axes=axes, dynamo=False
    )
    quantize_dynamic(folder / "float.onnx", folder / "int8.onnx")
    (folder / "float.onnx").unlink()
    return folder


def trained_fasttext() -> Path:
    """On the same labels as `fast`, with the settings that do best on the tune set."""
    import fasttext

    if (path := FOLDER / "fasttext.bin").exists():
        return path
    lines = [f"__label__{e.label} {fasttext_line(e.target._asdict())}\n" for e in labelled.everything()]
    path.with_suffix(".txt").write_text("".join(sorted(lines, key=hash)), encoding="utf-8")
    tune = tune_set()

    def merit(model: fasttext.FastText._FastText) -> float:
        predicted, _ = model.predict([fasttext_line(example.target._asdict()) for example in tune])
        return f1_score(
            [f"__label__{e.label}" for e in tune], [found[0] for found in predicted], average="macro"
        )

    grid = [{"wordNgrams": 2}, {"minn": 3, "maxn": 5}, {"wordNgrams": 2, "minn": 3, "maxn": 5}]
    usual = {
        "input": str(path.with_suffix(".txt")),
        "lr": 0.3,
        "dim": 50,
        "epoch": 8,
        "bucket": 500_000,
        "thread": 2,
    }
    max((fasttext.train_supervised(**usual, **own, verbose=0) for own in grid), key=merit).save_model(
        str(path)
    )
    return path
