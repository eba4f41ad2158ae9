"""Format `coco`: boxes with class names, as COCO and the labelling tools write them."""

from collections.abc import Callable

from neuro_sym_vqa import FormatPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_formats(register: Callable[[FormatPlugin], None]) -> None:
    open_coco = lazy("nsvqa_coco.folder:open_coco")
    register(FormatPlugin("coco", "COCO's boxes, in its own layout or a labelling tool's", open_coco))
