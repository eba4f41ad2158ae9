"""Public helpers for a reasoner or parser plugin: programs, answers and the rule-based interpreter."""

from neuro_sym_vqa.answering.interpreter import has_no_program
from neuro_sym_vqa.answering.repairs import repaired
from neuro_sym_vqa.backends.interpreter_loader import interpreter, load_parser
from neuro_sym_vqa.backends.protocols import NoReply
from neuro_sym_vqa.english.parser import with_programs
from neuro_sym_vqa.evaluation.replies import extract_final_answer, strip_thinking
from neuro_sym_vqa.logic.facts import POSITION
from neuro_sym_vqa.logic.reference import language_reference
from neuro_sym_vqa.programs.answer import NUMBER_WORDS, canonical_answer, stored_answer
from neuro_sym_vqa.programs.choices import build_prompt, true_choice
from neuro_sym_vqa.programs.operations import CLEVR_OPERATIONS
from neuro_sym_vqa.programs.program import make_step
from neuro_sym_vqa.programs.question import QUESTION_TYPES
from neuro_sym_vqa.scene.graph import DEFAULT_THRESHOLD
