"""Public helpers for a format plugin: reading scenes, questions and tables, naming pictures, and metrics."""

from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE, find_vocabulary
from neuro_sym_vqa.datasets.folder import UNSPLIT, Metric, PublishedResults
from neuro_sym_vqa.datasets.json_stream import stream_json
from neuro_sym_vqa.datasets.parquet import ParquetTable
from neuro_sym_vqa.datasets.picture_names import (
    ByImage,
    base_name,
    clevr_image_name,
    distinct_names,
    picture_key,
    split_from_clevr_name,
)
from neuro_sym_vqa.datasets.records import parse_string_list, read_records
from neuro_sym_vqa.datasets.scene_records import ObjectRecord, SceneRecord, pixel_coords_of
from neuro_sym_vqa.datasets.scenes import (
    read_scene_files,
    read_scene_names,
    read_scene_vocabulary,
    scene_to_json,
)
from neuro_sym_vqa.datasets.tables import Columns
from neuro_sym_vqa.datasets.vqa_accuracy import normalize_vqa_answer, soft_accuracy
from neuro_sym_vqa.generation.builtin_templates import load_templates
from neuro_sym_vqa.generation.questions import questions_by_scene
from neuro_sym_vqa.programs.choices import split_options
from neuro_sym_vqa.programs.question import length_fault, normalise_text
