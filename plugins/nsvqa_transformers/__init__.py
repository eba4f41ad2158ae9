"""Detector `transformers`: any object detector of that library that has classes of its own, such as DETR."""

from collections.abc import Callable
from pathlib import Path

from neuro_sym_vqa import Detector, DetectorPlugin, LoadOptions, NsvqaError, hookimpl
from neuro_sym_vqa.toolkit.files import digest
from neuro_sym_vqa.toolkit.models import weights_of


def _model_name(options: LoadOptions) -> str:
    if not options.value:
        raise NsvqaError("Write transformers=MODEL, with a folder or a name such as facebook/detr-resnet-50.")
    return options.value


def _load(options: LoadOptions) -> Detector:
    name = _model_name(options)
    from nsvqa_transformers.detector import TransformersDetector

    return TransformersDetector(name, options.device)


def _fingerprint(options: LoadOptions) -> str:
    return digest(*sorted(Path(__file__).parent.glob("*.py")), weights_of(_model_name(options), options.device))


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    summary = "An object detector of the library transformers, by its name or folder"
    register(DetectorPlugin("transformers", summary, _load, fingerprint=_fingerprint))
