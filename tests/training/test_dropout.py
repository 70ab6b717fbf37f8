import pytest
import torch

from spacy_triples.layers.dropout import Dropout, replace_dropouts


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("p", [0.0, 0.00002, 0.1, 0.5, 0.9])
def test_each_place_drops_its_share_and_keeps_the_mean(p, dtype):
    torch.manual_seed(0)
    values = torch.ones(8, 50_001, dtype=dtype, requires_grad=True)
    output = Dropout(p)(values.T)
    output.sum().backward()
    assert output.dtype == dtype
    assert torch.equal(values.grad.T, output)
    assert (output == 0).float().mean(dim=0).tolist() == pytest.approx([p] * 8, abs=0.01)
    assert output.float().mean().item() == pytest.approx(1, abs=0.02)


def test_the_seed_decides_and_prediction_drops_nothing():
    module, values = torch.nn.Sequential(torch.nn.Dropout(0.5)), torch.ones(101)
    replace_dropouts(module)
    assert isinstance(module[0], Dropout)
    torch.manual_seed(0)
    first, second = module(values), module(values)
    torch.manual_seed(0)
    assert torch.equal(module(values), first)
    assert not torch.equal(first, second)
    assert torch.equal(module.eval()(values), values)
