"""The grammar object that the other modules fill, by calling `rule`. Import the complete one from `utterances.py`."""

from neuro_sym_vqa.english.chart_parser import Grammar

GRAMMAR = Grammar()
rule = GRAMMAR.add
