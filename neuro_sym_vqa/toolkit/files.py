"""Public helpers for files, the cache, error messages, logging, progress bars and worker processes."""

from neuro_sym_vqa.backends.registry import split_spec
from neuro_sym_vqa.errors import located, unknown_name_error
from neuro_sym_vqa.runtime.progress import log, progress
from neuro_sym_vqa.runtime.workers import run_in_parallel
from neuro_sym_vqa.storage.atomic_files import atomic_file, check_can_write, write_json, write_text
from neuro_sym_vqa.storage.cache import recall, remember
from neuro_sym_vqa.storage.files import as_json, digest, find_config, read_json, read_text, read_yaml, shipped_config
