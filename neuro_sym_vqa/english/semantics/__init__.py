"""Compositional semantics: the functions that the grammar's rules call to build what a phrase or a sentence means.

There are three main kinds of meaning. A `Condition` is a predicate ("red", "left of the cube"), a `NounPhrase` is a
description with its determiner ("every red cube"), and a `Term` is a tree of operations, which a whole sentence
becomes. A function raises `NotUnderstood` if its parts make no sense together, and the parser tries another reading.

Read `terms.py` and `descriptions.py` first, then `relations.py` and `claims.py`.

The types:
    terms.py            `Term`, the marks for ambiguous and unlikely readings, and conversion to steps
    descriptions.py     `Condition` and `NounPhrase`
    quantities.py       `Quantity`, a number with bounds: "at least three"

Phrases:
    filters.py          Adjectives and nouns: "red cubes"
    conditions.py       Simple predicates, and their conjunction, disjunction and negation
    noun_phrases.py     Determiners and coordinated adjectives: "both cubes", "red and blue cubes"
    coordination.py     Lists of noun phrases: "a dog, a cat or a horse"
    relations.py        Relations to quantified objects: "on every shelf"
    places.py           Positions and superlatives: "leftmost", "between the cubes"
    measures.py         Sizes and distances in pixels: "at least 20 pixels wide"
    similarity.py       Likeness: "has a twin", "the odd one out"
    values.py           Predicates of a colour or a shape itself: "occurs twice"

Sentences:
    claims.py           Truth conditions, by the subject's quantifier: "Is every cube red?"
    exclusives.py       "Only" and "nothing else"
    statements.py       Statements and rules with modal verbs: "A worker must wear a helmet"
    wh_questions.py     Questions that ask for a value or a list: "What colour is the cube?"
    counting.py         Counts and their comparison: "Are there more cubes than balls?"
    choices.py          Alternative questions: "Is it red or blue?"
    discourse.py        Anaphora across sentences: "There is a cube. What colour is it?"
    counterfactuals.py  Changed scenes: "If the cubes were removed, ..."

From a term to a program:
    compiler.py         The entry point that the parser calls
    partial_labels.py   The rewriting for worlds in which not every object is labelled
"""
