"""Pretrained encoders for photos and text, by Hugging Face name or local folder."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from torch.nn.functional import normalize
lazy import transformers

from explorer.data.dataset import Modality
from explorer.data.photos import open_photo
from explorer.errors import InputError

DEFAULT_ENCODERS: dict[Modality, str] = {
    "image": "google/siglip-base-patch16-224",
    "text": "sentence-transformers/all-MiniLM-L6-v2",
}
DEFAULT_WIDTHS: dict[Modality, int] = {"image": 768, "text": 384}
MAX_TOKENS = 256
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()

type Encoder = Callable[[Sequence[str]], Tensor]
"""Turns photo paths or texts into unit vectors [inputs, width]. A broken photo gets zeros."""


def load_encoder(modality: Modality, name: str, device: torch.device) -> Encoder:
    if name.startswith((".", "/", "~")) and not Path(name).is_dir():
        raise InputError(f"The {modality} encoder {name!r} cannot be loaded: there is no such folder.")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    reader = transformers.AutoImageProcessor if modality == "image" else transformers.AutoTokenizer
    try:
        model, loaded = transformers.AutoModel.from_pretrained(
            name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
        prepare = reader.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(
            f"The {modality} encoder {name!r} cannot be loaded. Name a Hugging Face {modality} model that "
            "this computer can download, or a folder that holds one. "
            f"Cause: {str(error).strip().splitlines()[0]}"
        ) from error
    # A classifier's checkpoint, such as ViT's, has no pooler. A random one would differ at each launch.
    if any(key.startswith("pooler.") for key in loaded["missing_keys"]):
        model.pooler = None
    model.to(device).eval()
    embed = _embed_photos if modality == "image" else _embed_texts
    # bfloat16 more than doubles the speed on processors that have it, at a cosine of 0.999 to float32.
    halved = modality == "image" and device.type == "cpu" and HAS_BFLOAT16

    def encode(inputs: Sequence[str]) -> Tensor:
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, enabled=halved):
            return normalize(embed(model, prepare, inputs).float()).cpu()

    return encode


def _embed_photos(model: Any, processor: Any, paths: Sequence[str]) -> Tensor:
    photos = [open_photo(Path(path)) for path in paths]
    batch = processor(
        images=[photo or Image.new("RGB", (32, 32)) for photo in photos],
        input_data_format="channels_last",
        return_tensors="pt",
    ).to(model.device)
    output = getattr(model, "get_image_features", model)(**batch)
    pooled = getattr(output, "pooler_output", None)
    vectors: Tensor = output.last_hidden_state.mean(1) if pooled is None else pooled.flatten(1)
    return vectors * torch.tensor([[photo is not None] for photo in photos], device=model.device)


def _embed_texts(model: Any, tokenizer: Any, texts: Sequence[str]) -> Tensor:
    limit = min(MAX_TOKENS, tokenizer.model_max_length)
    # A model with two towers, such as SigLIP, is trained on full-length padding.
    two_towers = hasattr(model, "get_text_features")
    padding = "max_length" if two_towers else "longest"
    batch = tokenizer(list(texts), padding=padding, truncation=True, max_length=limit, return_tensors="pt")
    batch = batch.to(model.device)
    if two_towers:
        vectors: Tensor = model.get_text_features(**batch).pooler_output
    else:
        vectors = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
    return vectors
