import neuro_sym_vqa as vqa
from neuro_sym_vqa.backends.loaded_reasoner import interpreter


def test_a_lazy_recognise_is_told_the_device(monkeypatch):
    monkeypatch.setattr("nsvqa_photo.entry.recognise", lambda scene, kind, words, device="auto": device)
    assert interpreter(vqa.LoadOptions(device="cpu")).recognisers["photo"](None, "name", ["cup"]) == "cpu"
