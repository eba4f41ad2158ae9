"""Generating CLEVR-like data. Read `scenes.py` first.

scenes: sampling scenes by CLEVR's placement rules.
splits: writing generated scenes and their pictures into a data folder.
training_data: an encoded training set, for a network that is trained without `--data`.
relabelled_questions: questions that people wrote, answered anew on generated scenes.
"""
