"""The data formats `yolo` and `voc`, and the detector `predictions`, which reads another detector's stored output.

Start with `labelled_folder`, the base class of both formats.

- `yolo_folder`, `voc_folder`: finding a data set's splits, pictures and label files.
- `yolo_files`, `voc_files`, `coco_results`: the parser for each kind of file.
- `predictions`: the detector.
"""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, FormatPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    """Register the formats `yolo` and `voc`."""
    open_yolo = lazy("nsvqa_box_files.yolo_folder:open_yolo")
    register(FormatPlugin("yolo", "A text file of boxes for each picture, with data.yaml", open_yolo))
    open_voc = lazy("nsvqa_box_files.voc_folder:open_voc")
    register(FormatPlugin("voc", "Pascal VOC's XML file for each picture", open_voc))


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    """Register the detector `predictions`."""
    load = lazy("nsvqa_box_files.predictions:load_predictions")
    summary = "Another detector's stored output: COCO results, or a folder of YOLO or VOC files"
    register(DetectorPlugin("predictions", summary, load, reads_pictures=False, settings=("names", "first")))
