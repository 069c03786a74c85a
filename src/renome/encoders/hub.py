"""Where a pretrained encoder's files are, fetching them once if need be."""

import os
import shutil
from pathlib import Path

from renome.errors import RenomeError
from renome.progress import note
from renome.storage.outputs import staged

XLM_R, MINILM = "FacebookAI/xlm-roberta-base", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FINGERPRINTS = {XLM_R: "ed46fd7f8b9fe778", MINILM: "87b861cf3dca6f68"}
_VARIABLES = {XLM_R: "RENOME_ENCODER", MINILM: "RENOME_SIMILARITY_ENCODER"}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def encoder_folder(name: str) -> Path:
    """The folder with the encoder's files. `name` is a Hugging Face name or a folder."""
    chosen = os.environ.get(_VARIABLES[name]) if name in _VARIABLES else None
    if chosen or Path(name).is_dir():
        folder = Path(chosen or name)
        if missing := [file for file in _FILES if not (folder / file).is_file()]:
            raise RenomeError(f"The encoder folder {folder} lacks {', '.join(missing)}; copy it whole.")
        return folder
    from huggingface_hub import try_to_load_from_cache

    cached = [try_to_load_from_cache(name, file) for file in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    return _download(name)


def download(*, out: str | os.PathLike[str] | None = None) -> dict[str, Path]:
    """Fetch the encoders, so that nothing needs a connection later.

    With `out`, they are copied there for another computer. The result has each one's variable and folder.
    """
    folders = {variable: encoder_folder(name) for name, variable in _VARIABLES.items()}
    for name, variable in _VARIABLES.items() if out is not None else ():
        with staged(copy := Path(out or "").absolute() / name.partition("/")[2]) as stage:
            for file in _FILES:
                shutil.copyfile(folders[variable] / file, stage / file)
        folders[variable] = copy
    return folders


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    note(f"Downloading the encoder {name} from Hugging Face. This happens once.")
    try:
        paths = [hf_hub_download(name, file) for file in _FILES]
    except Exception as error:  # the hub's client raises its own, its HTTP library's and the system's errors
        raise RenomeError(
            f"Could not download the encoder {name} ({type(error).__name__}). Check the connection and the "
            f"disk and run it again, or set {_VARIABLES.get(name, 'its name')} to a copy from renome "
            "download. For track and portrayal, --model fast needs no download."
        ) from error
    return Path(paths[0]).parent
