"""Where a pretrained encoder's files are, fetching them once if need be."""

import os
from pathlib import Path

from renome.errors import RenomeError
from renome.progress import note

ENCODER_VARIABLE = "RENOME_ENCODER"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def encoder_folder(name: str) -> Path:
    """The folder with the encoder's files. `name` is a Hugging Face name or a folder."""
    chosen = os.environ.get(ENCODER_VARIABLE)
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


def _download(name: str) -> Path:
    from huggingface_hub import hf_hub_download

    note(f"Downloading the encoder {name} from Hugging Face. This happens once.")
    try:
        paths = [hf_hub_download(name, file) for file in _FILES]
    except Exception as error:  # the hub's client raises its own, its HTTP library's and the system's errors
        raise RenomeError(
            f"Could not download the encoder {name} ({type(error).__name__}). Connect to the internet once, "
            f"set {ENCODER_VARIABLE} to a folder with a copy, or use --model fast, which needs no download."
        ) from error
    return Path(paths[0]).parent
