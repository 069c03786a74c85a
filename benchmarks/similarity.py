"""The thesis's table beside ours: python -m benchmarks.similarity [PART...]

The parts are thesis, auto, shipped, scale and best; all if none is named. `best` needs the train extra.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.inputs import STS
from benchmarks.running import header, renome, row, with_memory
from renome import similarity
from renome.encoders.hub import MINILM, encoder_folder
from renome.evaluation.correlation import pearson
from renome.similarity.reading import read_scored
from renome.storage.columns import ReadOptions
from renome.text.packs import pack_for
from renome.text.sentences import split_sentences
from training.corpora import DATA, news
from training.similarity_model import Rows, columns, sts_benchmark

THESIS = {
    "overlap tokeniser=whitespace lower=false morphology=none": 0.6461,
    "overlap": 0.7367,
    "vectors": 0.6295,
    "overlap+vectors": 0.7417,
    "islam-inkpen": 0.7444,
    "linstss": 0.7573,
    "post": 0.7593,
    "pos-tf": 0.7665,
    "pos-tf tags=universal": None,
}
ITS_BERT = 0.861


def measured(methods: dict[str, float | None], folds: int = 10) -> None:
    header(f"STS.news.sr, {folds} folds", "the thesis", "Pearson", "Spearman", "seconds, whole process")
    for method, published in methods.items():
        run = renome(
            "similarity", "evaluate", STS, "--lang", "sr", "--method", method, "--folds", folds, "--json"
        )
        scores = json.loads(run.output)
        found = "{:.4f} ({:.3f} to {:.3f})".format(scores["pearson"], *scores["pearson_interval"])
        row(method, published and str(published), found, scores["spearman"], round(run.seconds))


def thesis() -> None:
    measured(THESIS)


def auto() -> None:
    measured({"auto": ITS_BERT, "alignment": None})


def best() -> None:
    measured({"best": ITS_BERT}, folds=5)


def czech(name: str) -> Rows:
    texts, scores = (
        (DATA / f"similarity/cs/{name}{end}.tsv").read_text("utf-8-sig").splitlines()
        for end in ("", "-result")
    )
    return [(*line.split("\t")[:2], float(score)) for line, score in zip(texts, scores, strict=True)]


def plain_cosines(pairs: list[tuple[str, str]]) -> np.ndarray:
    """MiniLM as its authors run it: in full precision, the mean of the last layer."""
    import torch
    import transformers

    folder = encoder_folder(MINILM)
    network = transformers.AutoModel.from_pretrained(folder)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="<pad>"
    )
    texts, vectors = [text for pair in pairs for text in pair], []
    with torch.no_grad():
        for start in range(0, len(texts), 16):
            batch = tokenizer(texts[start : start + 16], padding=True, return_tensors="pt")
            vectors.append((network(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1))
    joined = torch.cat(vectors)
    return torch.cosine_similarity(joined[::2], joined[1::2]).numpy()


def shipped() -> None:
    serbian = [(*pair, score) for pair, score in zip(*read_scored([STS], ReadOptions()), strict=True)]
    sets = {"STS.news.sr": serbian, "Czech, hard": czech("hard"), "Czech, images": czech("images")}
    header("Pearson", "pairs", "the shipped model", "plain MiniLM cosine")
    answers = {}
    for name, rows in (sets | {"STS Benchmark, test": sts_benchmark("test")}).items():
        pairs, wanted = columns(rows)
        answers[name] = np.array([similarity.load_model().predict(pairs), plain_cosines(pairs), wanted])
    answers["Czech, both"] = np.hstack([answers["Czech, hard"], answers["Czech, images"]])
    for name, found in answers.items():
        row(name, f"{found.shape[1]:,}", *pearson(found[:2], found[2]).tolist())


def scale() -> None:
    sentences = (a.text[slice(*span)] for a in news() for span in split_sentences(a.text, pack_for(a.lang)))
    texts = list(dict.fromkeys(" ".join(text.split()) for text in sentences if 30 < len(text) < 400))[
        :100_000
    ]
    header(f"{len(texts):,} news sentences", "seconds", "most memory")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "texts.jsonl"
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
        for command, *options in (
            ["search", "--query", "Vláda chce zvýšit důchody"],
            ["pairs", "--spread", 500],
            ["pairs"],
        ):
            seconds, peak = with_memory("similarity", command, path, *options)
            row(" ".join(map(str, [command, *options[:1]])), round(seconds), f"{peak:.2f} GB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (scale, thesis, auto, shipped, best)}
    for name in sys.argv[1:] or parts:
        parts[name]()
