"""Public helpers for files, the cache, error messages, logging, progress bars and worker processes."""

from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.errors import located, unknown_name
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.runtime.workers import side_by_side
from neuro_sym_vqa.storage.atomic_files import check_vacant, replacing, write_json, write_text
from neuro_sym_vqa.storage.cache import recall, remember
from neuro_sym_vqa.storage.files import as_json, digest, find_config, read_json, read_text, read_yaml, shipped_config
