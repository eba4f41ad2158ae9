"""The functions that the plugin registers. MMDetection must be set up before any module that uses it is imported."""

from neuro_sym_vqa import Detector, LoadOptions, TrainingJob
from nsvqa_mmdet.install import import_mmdet
from nsvqa_mmdet.sources import find_source


def load(options: LoadOptions) -> Detector:
    """Load the detector that `options.source` names, or the bundled one."""
    source = find_source(options.source)
    import_mmdet()
    from nsvqa_mmdet.loader import load_detector

    return load_detector(source, options)


def train(job: TrainingJob) -> None:
    """Train a detector as `job` describes."""
    import_mmdet()
    from nsvqa_mmdet import runner

    runner.train(job)
