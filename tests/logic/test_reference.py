"""The reference that a language model gets must be the language that the docs describe."""

import re

from neuro_sym_vqa.logic.definitions import library
from neuro_sym_vqa.logic.primitives import PRIMITIVES
from neuro_sym_vqa.logic.reference import DOCUMENTED_FUNCTIONS, PRIMITIVE_MEANINGS, language_reference
from scenery import CHECKOUT


def test_every_primitive_has_a_meaning():
    assert PRIMITIVE_MEANINGS.keys() == PRIMITIVES.keys()


def test_it_has_the_functions_of_the_library_that_the_docs_show():
    shown = re.findall(r"(\w+)\(|also `(\w+)`", (CHECKOUT / "docs/reference/query-language.md").read_text())
    assert {"".join(names) for names in shown} & library().keys() == set(DOCUMENTED_FUNCTIONS)
    assert ": None" not in language_reference()  # each has a docstring
