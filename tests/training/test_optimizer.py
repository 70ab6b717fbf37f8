import pytest
import torch

from spacy_triples.training.optimizer import make_adamw


def test_two_rates_and_one_clip():
    optimizer = make_adamw(learn_rate=0.01, head_learn_rate=0.1, weight_decay=0, grad_clip=1)
    encoder, head = (torch.nn.Linear(1, 1, bias=False) for _ in range(2))
    optimizer.step_module(encoder, pretrained=True, inherited={})
    optimizer.step_module(head, pretrained=False, inherited={})
    gradients = []
    for layer, size in ((encoder, 3.0), (head, 4.0)):
        torch.nn.init.zeros_(layer.weight)
        layer.weight.grad = torch.full((1, 1), size)
        gradients.append(layer.weight.grad)
    optimizer.step_module(encoder, pretrained=True, inherited={})
    optimizer.step_module(head, pretrained=False, inherited={})
    assert [gradient.item() for gradient in gradients] == pytest.approx([0.6, 0.8])
    assert [encoder.weight.item(), head.weight.item()] == pytest.approx([-0.01, -0.1])


def test_inherited_weights_of_a_head_move_at_the_rate_of_the_encoder():
    optimizer = make_adamw(learn_rate=0.01, head_learn_rate=0.1, weight_decay=0)
    head = torch.nn.Linear(1, 2, bias=False)
    torch.nn.init.ones_(head.weight)
    head.weight.grad = torch.ones(2, 1)
    inherited = {"weight": torch.tensor([[True], [False]])}
    optimizer.step_module(head, pretrained=False, inherited=inherited)
    assert head.weight.flatten().tolist() == pytest.approx([0.99, 0.9])


def test_the_rate_rises_then_falls_to_zero():
    optimizer = make_adamw(learn_rate=1.0, total_steps=5, warmup=0.4)
    rates = []
    for _ in range(7):
        rates.append(optimizer.learn_rate)
        optimizer.step_schedules()
    assert rates == [0.5, 1, 0.75, 0.5, 0.25, 0, 0]
