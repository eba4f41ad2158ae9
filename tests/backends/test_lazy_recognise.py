"""A detector's `recognise` gets the device even if it is registered through `lazy`."""

import neuro_sym_vqa as vqa
from neuro_sym_vqa.backends.interpreter_loader import interpreter


def test_a_lazy_recognise_is_told_the_device(monkeypatch):
    monkeypatch.setattr("nsvqa_photo.entry.recognise", lambda scene, kind, words, device="auto": device)
    assert interpreter(vqa.LoadOptions(device="cpu")).recognisers["photo"](None, "name", ["cup"]) == "cpu"
