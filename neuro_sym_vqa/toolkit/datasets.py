"""Public helpers for a format plugin: reading scenes, questions and tables, naming pictures, and metrics."""

from neuro_sym_vqa.datasets.dataset import VOCABULARY_FILE, find_vocabulary
from neuro_sym_vqa.datasets.folder import WHOLE, Metric, Published
from neuro_sym_vqa.datasets.json_stream import streamed
from neuro_sym_vqa.datasets.parquet import ParquetTable
from neuro_sym_vqa.datasets.picture_names import (
    ByImage,
    base_name,
    distinct_names,
    official_name,
    picture_key,
    split_in_name,
)
from neuro_sym_vqa.datasets.records import as_list, read_records
from neuro_sym_vqa.datasets.scenes import (
    ObjectRecord,
    SceneRecord,
    names_in,
    read_scene_files,
    scene_to_json,
    seen_at,
    vocabulary_of,
)
from neuro_sym_vqa.datasets.tables import Columns
from neuro_sym_vqa.datasets.vqa_accuracy import levelled, soft_accuracy
from neuro_sym_vqa.generation.builtin_templates import named_templates
from neuro_sym_vqa.generation.questions import questions_by_scene
from neuro_sym_vqa.programs.choices import split_options
from neuro_sym_vqa.programs.question import length_fault, tidy
