"""Test helpers that build scenes from plain boxes and ask questions about them."""

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.vocabulary_file import vocabulary_from_dict


def thing(name, *box, **given):
    return vqa.SceneObject(name=name, box=box, **given)


def scene(*things, links=()):
    return vqa.SceneGraph.from_objects("a.png", things, (640, 480), links)


def ask(on, text, **vocabulary):
    words = vocabulary_from_dict({"name": ["person", "helmet"], **vocabulary}) if vocabulary else None
    return vqa.Pipeline(vocabulary=words).ask(on, text)
