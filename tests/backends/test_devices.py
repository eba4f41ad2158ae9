"""Choosing a device, and computing on devices that lack some features."""

from types import SimpleNamespace

import pytest
import torch

from neuro_sym_vqa import NsvqaError
from neuro_sym_vqa.backends.devices import choose_device, has_bfloat16
from neuro_sym_vqa.training.update_steps import Stepper


def test_a_gpu_that_this_torch_has_no_kernels_for(monkeypatch):
    def ones(*size, device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nAdvice")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", ones)
    assert choose_device("auto").type == "cpu"
    with pytest.raises(NsvqaError, match=r"no kernel image .* Install a build that supports it"):
        choose_device("cuda")


def test_apples_gpu_is_used_where_it_can_compute(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda size, device: torch.zeros(size))
    assert [choose_device(name).type for name in ("auto", "mps", "cpu")] == ["mps", "mps", "cpu"]
    monkeypatch.setattr(torch, "ones", lambda size, device: torch.zeros(-size))  # as in a virtual machine, it fails
    assert choose_device("auto").type == "cpu"
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    with pytest.raises(NsvqaError, match="no Apple GPU"):
        choose_device("mps")


@pytest.mark.parametrize(("major", "expected"), [(7, False), (8, True)], ids=["T4", "A100"])
def test_a_card_that_only_emulates_bfloat16_has_none(monkeypatch, major, expected):
    monkeypatch.setattr(
        torch.cuda, "is_bf16_supported", lambda including_emulation=True: major > 7 or including_emulation
    )
    assert has_bfloat16(torch.device("cuda")) is expected


def test_a_step_on_a_device_without_foreach_kernels(monkeypatch):
    monkeypatch.setattr("torch.nn.utils.clip_grad._device_has_foreach_support", lambda device: False)
    monkeypatch.setattr("torch.nn.utils.clip_grad._has_foreach_support", lambda tensors, device: False)

    class Guess(torch.nn.Linear):
        def forward(self, batch):
            return super().forward(batch.words)

    network, batch = Guess(2, 2), SimpleNamespace(words=torch.ones(1, 2), answers=torch.tensor([1]))
    steps = Stepper(network, torch.optim.SGD(network.parameters(), 0.1), clip_norm=1)
    assert steps.take(batch) > steps.take(batch)
