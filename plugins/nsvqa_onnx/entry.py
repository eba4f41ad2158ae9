"""The functions that the plugin registers. ONNX Runtime is imported only when a model is loaded."""

from importlib.util import find_spec
from pathlib import Path
from shlex import quote

from neuro_sym_vqa import Detector, LoadOptions, NsvqaError
from neuro_sym_vqa.toolkit.files import digest


def _model_file(options: LoadOptions) -> Path:
    """Return the file that `yolo=FILE` names. Refuse one that is missing, or that is a pickle."""
    file = options.source
    if file and file.suffix.lower() == ".pt":
        raise NsvqaError(
            f"{file} is a pickle, which can run code, so it is not loaded. "
            f"Export it, and name the .onnx file: yolo export model={quote(str(file))} format=onnx"
        )
    if not (file and file.is_file()):
        raise NsvqaError(f"There is no file {file}. Check the path." if file else "Write yolo=MODEL.onnx.")
    return file


def load(options: LoadOptions) -> Detector:
    """Load the model that `options.source` names."""
    file = _model_file(options)
    if not find_spec("onnxruntime"):
        raise NsvqaError('The detector yolo needs ONNX Runtime. In nsvqa\'s folder, run: pip install ".[yolo]"')
    from nsvqa_onnx.detector import YoloDetector

    return YoloDetector(file, options.device)


def fingerprint(options: LoadOptions) -> str:
    """Return the key under which this model's scenes are cached."""
    return digest(*sorted(Path(__file__).parent.glob("*.py")), _model_file(options))
