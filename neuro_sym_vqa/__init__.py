"""Answer questions about pictures by reasoning over detected objects.

A detector turns a picture into a scene graph, a parser turns a question into a program, and a reasoner gives the
answer. Read `pipeline` first.

- `scene`: objects, relations, scene graphs and the vocabulary.
- `logic`, `programs`: the query language with its evaluator, and programs as lists of steps.
- `english`, `answering`: the question parser, and the way from a parsed question to an answer with a confidence.
- `datasets`, `generation`: reading data sets, and generating questions.
- `backends`: the plugin system.
- `models`, `training`: neural reasoners and their training.
- `evaluation`, `presentation`: scores and the causes of errors; drawings, tables and reports.
- `collection`, `checking`, `labelling`: searching a folder of pictures, checking rules, and correcting scenes.
- `cli`, `web`: the command `nsvqa`, and the workbench.
- `toolkit`, `nn`, `testing`: the public modules for plugin authors.
- `storage`, `runtime`: files, the cache, progress bars and worker processes.

`__all__` is the public API. Each name is imported when it is first used, so that a command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from neuro_sym_vqa.defaults import PLUGIN_EXPORTS

if TYPE_CHECKING:
    from neuro_sym_vqa.backends.plugins import (
        CommandPlugin,
        DetectorPlugin,
        FormatPlugin,
        LoadOptions,
        ParserPlugin,
        ReasonerPlugin,
        TrainingJob,
        lazy,
    )
    from neuro_sym_vqa.backends.protocols import Detector, Reasoner
    from neuro_sym_vqa.backends.registry import Registry
    from neuro_sym_vqa.checking.rules import Rules
    from neuro_sym_vqa.collection.collection import Collection
    from neuro_sym_vqa.datasets.coco import export_coco
    from neuro_sym_vqa.datasets.dataset import Dataset
    from neuro_sym_vqa.datasets.folder import Folder
    from neuro_sym_vqa.datasets.questions import read_questions, write_questions
    from neuro_sym_vqa.datasets.scenes import write_scenes
    from neuro_sym_vqa.english.parser import Parser
    from neuro_sym_vqa.english.tokens import NotUnderstood
    from neuro_sym_vqa.errors import NsvqaError
    from neuro_sym_vqa.evaluation.compare import compare, evaluate
    from neuro_sym_vqa.generation.questions import generate_questions
    from neuro_sym_vqa.generation.templates import read_templates
    from neuro_sym_vqa.pipeline import Pipeline, ask
    from neuro_sym_vqa.presentation.drawings import draw_scene
    from neuro_sym_vqa.presentation.report import write_report
    from neuro_sym_vqa.programs.answer import Answer
    from neuro_sym_vqa.programs.executor import execute
    from neuro_sym_vqa.programs.program import Program, Step
    from neuro_sym_vqa.programs.question import Question
    from neuro_sym_vqa.runtime.hooks import hookimpl
    from neuro_sym_vqa.scene.box import Box
    from neuro_sym_vqa.scene.detections import scene_from_boxes
    from neuro_sym_vqa.scene.graph import SceneGraph
    from neuro_sym_vqa.scene.objects import SceneObject
    from neuro_sym_vqa.scene.pictures import open_picture
    from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
    from neuro_sym_vqa.scene.vocabulary_file import read_vocabulary
    from neuro_sym_vqa.training.entry import train
    from neuro_sym_vqa.training.neural_plugin import neural_plugin

_NAMES_BY_MODULE = {
    "runtime.hooks": "hookimpl",
    "backends.plugins": "CommandPlugin DetectorPlugin FormatPlugin LoadOptions ParserPlugin ReasonerPlugin "
    "TrainingJob lazy",
    "backends.protocols": "Detector Reasoner",
    "backends.registry": "Registry",
    "checking.rules": "Rules",
    "collection.collection": "Collection",
    "datasets.coco": "export_coco",
    "datasets.dataset": "Dataset",
    "datasets.folder": "Folder",
    "datasets.questions": "read_questions write_questions",
    "datasets.scenes": "write_scenes",
    "english.parser": "Parser",
    "english.tokens": "NotUnderstood",
    "errors": "NsvqaError",
    "evaluation.compare": "compare evaluate",
    "generation.questions": "generate_questions",
    "generation.templates": "read_templates",
    "training.neural_plugin": "neural_plugin",
    "pipeline": "Pipeline ask",
    "presentation.drawings": "draw_scene",
    "presentation.report": "write_report",
    "programs.answer": "Answer",
    "programs.executor": "execute",
    "programs.program": "Program Step",
    "programs.question": "Question",
    "scene.box": "Box",
    "scene.detections": "scene_from_boxes",
    "scene.graph": "SceneGraph",
    "scene.objects": "SceneObject",
    "scene.pictures": "open_picture",
    "scene.vocabulary": "CLEVR Vocabulary",
    "scene.vocabulary_file": "read_vocabulary",
    "training.entry": "train",
}
_MODULES = PLUGIN_EXPORTS | {
    name: f"{__name__}.{module}" for module, names in _NAMES_BY_MODULE.items() for name in names.split()
}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    """Import a public name on first use."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_MODULES[name]), name)
    return value


def __dir__() -> list[str]:
    return __all__
