"""The detector `gt`, which returns a data set's ground-truth scenes, or those in a scene file. It is in `detector`."""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    """Register the detector `gt`."""
    load = lazy("nsvqa_gt.detector:load")
    register(DetectorPlugin("gt", "The true scenes, or those in a scene file", load, reads_pictures=False))
