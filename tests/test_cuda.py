import pytest
import torch
from pandas.testing import assert_frame_equal

from explorer import Study
from explorer.models import MODELS


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("model", MODELS)
def test_training_on_cuda_repeats_and_learns_as_on_the_cpu(shop, model, tmp_path):
    first, second, on_cpu = (
        Study(shop, workspace=tmp_path / str(number), device=device).train(model)
        for number, device in enumerate(["cuda", "cuda", "cpu"])
    )
    assert_frame_equal(first.predict(), second.predict())
    assert first.record.test["recall@20"] == pytest.approx(on_cpu.record.test["recall@20"], abs=0.15)
