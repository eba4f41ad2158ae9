"""The functions that the plugin registers. torch and transformers are imported only when they are needed."""

from pathlib import Path

from neuro_sym_vqa import Detector, LoadOptions, NsvqaError
from neuro_sym_vqa.toolkit.files import digest
from neuro_sym_vqa.toolkit.models import model_fingerprint


def _model_name(options: LoadOptions) -> str:
    if not options.value:
        raise NsvqaError("Write transformers=MODEL, with a folder or a name such as facebook/detr-resnet-50.")
    return options.value


def load(options: LoadOptions) -> Detector:
    """Load the model that `transformers=MODEL` names."""
    name = _model_name(options)
    from nsvqa_transformers.detector import TransformersDetector

    return TransformersDetector(name, options.device)


def fingerprint(options: LoadOptions) -> str:
    """Return the key under which this model's scenes are cached."""
    return digest(*sorted(Path(__file__).parent.glob("*.py")), model_fingerprint(_model_name(options), options.device))
