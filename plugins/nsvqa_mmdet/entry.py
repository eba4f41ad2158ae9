"""What the plugin registers. MMDetection must be set up before any module that uses it is imported."""

from neuro_sym_vqa import Detector, LoadOptions, TrainingJob
from nsvqa_mmdet.install import import_mmdet
from nsvqa_mmdet.sources import find_source


def load(options: LoadOptions) -> Detector:
    source = find_source(options.source)
    import_mmdet()
    from nsvqa_mmdet.loader import load_detector

    return load_detector(source, options)


def train(job: TrainingJob) -> None:
    import_mmdet()
    from nsvqa_mmdet import runner

    runner.train(job)
