"""Answer questions about pictures by reasoning over objects. `__all__` is the public API."""

from neuro_sym_vqa.backends.hooks import hookimpl
from neuro_sym_vqa.backends.plugins import (
    CommandPlugin,
    DetectorPlugin,
    FormatPlugin,
    LoadOptions,
    ParserPlugin,
    ReasonerPlugin,
    TrainingJob,
)
from neuro_sym_vqa.backends.protocols import Detector, Reasoner
from neuro_sym_vqa.backends.registry import Registry
from neuro_sym_vqa.datasets.coco import export_coco
from neuro_sym_vqa.datasets.dataset import Dataset
from neuro_sym_vqa.datasets.folder import Folder
from neuro_sym_vqa.datasets.questions import read_questions, write_questions
from neuro_sym_vqa.datasets.scenes import write_scenes
from neuro_sym_vqa.defaults import provided as __getattr__  # noqa: F401
from neuro_sym_vqa.english.parser import Parser
from neuro_sym_vqa.english.tokens import NotUnderstood
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.evaluation.compare import compare, evaluate
from neuro_sym_vqa.generation.questions import generate_questions
from neuro_sym_vqa.generation.templates import read_templates
from neuro_sym_vqa.learning.plugin import neural_plugin
from neuro_sym_vqa.pipeline import Pipeline, ask
from neuro_sym_vqa.presentation.drawing import draw_scene
from neuro_sym_vqa.presentation.report import write_report
from neuro_sym_vqa.programs.answer import Answer
from neuro_sym_vqa.programs.executor import execute
from neuro_sym_vqa.programs.program import Program, Step
from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.box import Box
from neuro_sym_vqa.scene.detections import scene_from_boxes
from neuro_sym_vqa.scene.graph import SceneGraph
from neuro_sym_vqa.scene.objects import SceneObject
from neuro_sym_vqa.scene.pictures import open_picture
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary
from neuro_sym_vqa.scene.vocabulary_file import read_vocabulary
from neuro_sym_vqa.training import train

__all__ = [
    "CLEVR",
    "Answer",
    "Box",
    "Collection",
    "CommandPlugin",
    "Dataset",
    "Detector",
    "DetectorPlugin",
    "Folder",
    "FormatPlugin",
    "LoadOptions",
    "NotUnderstood",
    "NsvqaError",
    "Parser",
    "ParserPlugin",
    "Pipeline",
    "Program",
    "Question",
    "Reasoner",
    "ReasonerPlugin",
    "Registry",
    "Rules",
    "SceneGraph",
    "SceneObject",
    "Step",
    "TrainingJob",
    "Vocabulary",
    "ask",
    "compare",
    "draw_scene",
    "evaluate",
    "execute",
    "export_coco",
    "generate_questions",
    "generate_scenes",
    "hookimpl",
    "locate",
    "neural_plugin",
    "open_picture",
    "read_questions",
    "read_scenes",
    "read_templates",
    "read_vocabulary",
    "render_images",
    "scene_from_boxes",
    "train",
    "write_questions",
    "write_report",
    "write_scenes",
]
