"""Detector `gt`: the true scenes of a data set, or those in a scene file."""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    load = lazy("nsvqa_gt.detector:load")
    register(DetectorPlugin("gt", "The true scenes, or those in a scene file", load, reads_pictures=False))
