"""Formats `yolo` and `voc`, and the detector `predictions`, which reads another detector's stored output."""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, FormatPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    register(
        FormatPlugin(
            "yolo",
            "A text file of boxes for each picture, with data.yaml",
            lazy("nsvqa_box_files.yolo_folder:open_yolo"),
        )
    )
    register(FormatPlugin("voc", "Pascal VOC's XML file for each picture", lazy("nsvqa_box_files.voc_folder:open_voc")))


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    load = lazy("nsvqa_box_files.predictions:load_predictions")
    summary = "Another detector's stored output: COCO results, or a folder of YOLO or VOC files"
    register(DetectorPlugin("predictions", summary, load, reads_pictures=False, settings=("names", "first")))
