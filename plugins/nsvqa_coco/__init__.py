"""The data format `coco`: labelled boxes, as COCO and labelling tools write them. Start with `folder`.

- `folder`: finding a data set's annotation files and pictures.
- `annotations`: the scenes and vocabulary of one annotation file.
- `records`: the file's schema, and each tool's quirks in writing boxes.
- `attributes`: the attributes that CVAT and FiftyOne add to a box.
"""

from collections.abc import Callable

from neuro_sym_vqa import FormatPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    """Register the format `coco`."""
    open_coco = lazy("nsvqa_coco.folder:open_coco")
    register(FormatPlugin("coco", "COCO's boxes, in its own layout or a labelling tool's", open_coco))
