"""Naming the model, and loading it."""

from pathlib import Path

from neuro_sym_vqa import Detector, LoadOptions, NsvqaError
from neuro_sym_vqa.toolkit.files import digest
from neuro_sym_vqa.toolkit.models import weights_of


def _model_name(options: LoadOptions) -> str:
    if not options.value:
        raise NsvqaError("Write transformers=MODEL, with a folder or a name such as facebook/detr-resnet-50.")
    return options.value


def load(options: LoadOptions) -> Detector:
    name = _model_name(options)
    from nsvqa_transformers.detector import TransformersDetector

    return TransformersDetector(name, options.device)


def fingerprint(options: LoadOptions) -> str:
    return digest(*sorted(Path(__file__).parent.glob("*.py")), weights_of(_model_name(options), options.device))
