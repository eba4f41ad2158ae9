"""Public helpers for a command plugin: shared options, terminal output and result tables."""

from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.terminal import note, show_table
from neuro_sym_vqa.evaluation.accuracy import Score
from neuro_sym_vqa.evaluation.results import Result
from neuro_sym_vqa.presentation.tables import Table, to_markdown
