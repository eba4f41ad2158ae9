"""Detector `photo`: scene graphs of photographs, from pretrained models.

DETR and OWL-ViT propose boxes, SigLIP 2 embeds them, and small fitted models turn that into names, attributes and
relations with their probabilities. Read `detector.py` first: it runs these steps in order.

From a picture to features:
    settings: which models are used.
    box_detectors, siglip_encoder: the pretrained models.
    regions, region_extractor, colors: the regions of a picture, with their embeddings and colours.

From features to a scene:
    knowledge: the fitted tables, which `tools/photographs` makes.
    objects, names: naming and scoring regions, and merging those of one object.
    relations, whole_picture: relations between objects, and facts such as the place and the weather.
    scene_builder: the scene graph.

After detection:
    word_matcher, text_embeddings: matching any word against a stored scene's embeddings.
"""

from collections.abc import Callable

from neuro_sym_vqa import DetectorPlugin, hookimpl, lazy


@hookimpl
def nsvqa_register_detectors(register: Callable[[DetectorPlugin], None]) -> None:
    """Register the detector `photo`."""
    summary = "Anything in a photograph, by DETR, OWL-ViT and SigLIP 2"
    load = lazy("nsvqa_photo.entry:load")
    recognise = lazy("nsvqa_photo.entry:recognise")
    fingerprint = lazy("nsvqa_photo.settings:fingerprint")
    register(DetectorPlugin("photo", summary, load, fingerprint=fingerprint, recognise=recognise))
