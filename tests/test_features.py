"""Feature extraction, through real transformers models that are tiny and kept in local folders."""

import pytest
import torch
from PIL import Image

from explorer import InputError, Study
from explorer.data import features as features_module
from explorer.data.feature_files import write_vectors
from explorer.data.features import Features
from explorer.data.photos import open_photo
from explorer.models.layers import Projection

COUNT = 10
TINY = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    import transformers

    folders = {modality: tmp_path_factory.mktemp(modality) for modality in ("image", "text")}
    vision = {**TINY, "image_size": 32, "patch_size": 16}
    transformers.SiglipModel(
        transformers.SiglipConfig(text_config=TINY, vision_config=vision)
    ).save_pretrained(folders["image"])
    transformers.SiglipImageProcessorPil(size={"height": 32, "width": 32}).save_pretrained(folders["image"])
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "coat", "hat", *map(str, range(COUNT))]
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **TINY)).save_pretrained(
        folders["text"]
    )
    transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)}).save_pretrained(
        folders["text"]
    )
    return {modality: str(folder) for modality, folder in folders.items()}


@pytest.fixture
def folder(write, monkeypatch):
    monkeypatch.setattr(features_module, "BATCH_SIZES", {"image": 4, "text": 4})
    folder = write(
        bundles="bundle_id,item_id\n" + "".join(f"{n},{n}\n{n},{(n + 3) % COUNT}\n" for n in range(COUNT)),
        items="item_id,title,image\n" + "".join(f"{n},{'coat ' * n}{n},{n}.png\n" for n in range(COUNT)),
    )
    for number in range(COUNT):
        Image.new("RGB", (20, 30), (25 * number, 90, 200)).save(folder / f"{number}.png")
    return folder


def encoded(found):
    return {modality: one.encoded for modality, one in found.items()}


def test_only_new_and_changed_items_are_encoded(folder, encoders):
    first = Study(folder).embed(encoders)
    assert encoded(first) == {"image": COUNT, "text": COUNT}
    assert encoded(Study(folder).embed(encoders)) == {"image": 0, "text": 0}

    Image.new("RGB", (20, 30), "yellow").save(folder / "2.png")
    items = folder / "items.csv"
    items.write_text(items.read_text().replace("\n0,0,", "\n0,hat,"))
    second = Study(folder).embed(encoders)
    assert encoded(second) == {"image": 1, "text": 1}
    for modality, row in (("image", 2), ("text", 0)):
        assert (first[modality].vectors != second[modality].vectors).any(1).nonzero().tolist() == [[row]]


def test_an_interrupted_extraction_resumes(folder, encoders, monkeypatch, tmp_path):
    written = []

    def stop_at_the_second(*arguments):
        if written:
            raise KeyboardInterrupt
        written.append(write_vectors(*arguments))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(features_module, "write_vectors", stop_at_the_second)
        Study(folder).embed(encoders)
    resumed = Study(folder).embed(encoders)
    assert encoded(resumed) == {"image": COUNT - 4, "text": COUNT}
    assert torch.equal(
        resumed["image"].vectors, Study(folder, workspace=tmp_path / "new").embed(encoders)["image"].vectors
    )


def test_padding_does_not_change_a_text_vector(folder, encoders, monkeypatch, tmp_path):
    text = {"text": encoders["text"]}
    batched = Study(folder).embed(text)["text"].vectors
    monkeypatch.setattr(features_module, "BATCH_SIZES", {"text": 1})
    alone = Study(folder, workspace=tmp_path / "new").embed(text)["text"].vectors
    torch.testing.assert_close(batched, alone, atol=1e-3, rtol=0)


def test_a_checkpoint_with_no_pooler_gives_the_same_vectors_each_time(folder, tmp_path):
    import transformers

    config = transformers.ViTConfig(image_size=32, **TINY)
    transformers.ViTForImageClassification(config).save_pretrained(tmp_path / "vit")
    transformers.ViTImageProcessorPil(size={"height": 32, "width": 32}).save_pretrained(tmp_path / "vit")
    first, second = (
        Study(folder, workspace=tmp_path / name).embed({"image": str(tmp_path / "vit")})["image"]
        for name in "ab"
    )
    assert torch.equal(first.vectors, second.vectors)


def test_a_damaged_cache_file_is_encoded_again(folder, encoders):
    study = Study(folder)
    before = study.embed(encoders)["text"].vectors
    next(study.workspace.glob("features/text-*/*.safetensors")).write_bytes(b"cut")
    after = Study(folder).embed(encoders)["text"]
    assert 0 < after.encoded <= 4
    torch.testing.assert_close(after.vectors, before, atol=1e-3, rtol=0)


def test_train_computes_what_is_missing_and_copes_with_broken_photos(folder, encoders):
    (folder / "3.png").write_text("not a picture")
    (folder / "4.png").unlink()
    before = sorted(folder.rglob("*"))
    study = Study(folder)
    run = study.train("ramen", epochs=1, image_encoder=encoders["image"], text_encoder=encoders["text"])
    assert run.record.feature_sources == encoders
    assert (~study.embed(encoders)["image"].present).nonzero().tolist() == [[3], [4]]
    assert study.inspect()["items_with_photo"] == COUNT - 2
    assert "is broken, shown without a photo: 1 ('3')" in " ".join(study.inspect()["notes"])
    assert len(run.complete(["3"], k=5)) == 5
    assert sorted(folder.rglob("*")) == before


def test_ready_made_features_follow_their_ids(folder):
    write_vectors(
        folder / "features" / "text.safetensors", ["7", "unknown", "1"], torch.tensor([[7.0], [5], [1]])
    )
    assert Study(folder).embed({"text": None})["text"].vectors[:, 0].tolist() == [
        0,
        1,
        0,
        0,
        0,
        0,
        0,
        7,
        0,
        0,
    ]


def test_an_unusable_encoder_is_named(folder, encoders):
    with pytest.raises(InputError, match=r"image encoder .* cannot be loaded"):
        Study(folder).embed({"image": encoders["text"]})


def test_photos_are_upright_and_on_white(tmp_path):
    Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save(tmp_path / "clear.png")
    assert open_photo(tmp_path / "clear.png").getpixel((0, 0)) == (255, 255, 255)
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.new("CMYK", (40, 10)).save(tmp_path / "turned.jpg", exif=turned)
    photo = open_photo(tmp_path / "turned.jpg")
    assert (photo.size, photo.mode) == ((10, 40), "RGB")


def test_bfloat16_in_training_gives_nearly_the_same_projection_and_gradient(monkeypatch):
    monkeypatch.setattr("explorer.data.features.HAS_BFLOAT16", True)
    monkeypatch.setattr("explorer.data.features.WORTH_HALVING", 0)
    torch.manual_seed(0)
    projection, wanted, found = Projection(96, 8, 1), torch.randn(50, 8), []
    projection.prepare(Features(torch.randn(50, 96), "random"))
    for is_training in (True, False):
        projected = projection.train(is_training)()
        found.append((projected, *torch.autograd.grad((projected * wanted).sum(), projection.parameters())))
    for halved, exact in zip(*found, strict=True):
        assert 0 < (halved - exact).norm() / exact.norm() < 0.01
