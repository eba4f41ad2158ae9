"""The query language (first-order logic with counting, over the objects in scenes) and its vectorised evaluator.

A program such as `count(x for x in objects("cup") if x.color == "red")` is parsed, type-checked and compiled to NumPy
operations, which run on one scene or on many at once. The logic has three values: true, false and unknown.

Read `query` first, which puts the stages together, and then `values`, which says how results are laid out in arrays.

Text:
    reader, printer: Parse a program into a syntax tree, which is never run as Python, and print one.
    verbalizer, reference: Say a program in English, and describe the language to a language model.

Compiling:
    compiler, compiled_code: Check a tree's types, and turn it into closures.
    lexicon: Resolve the words of a program against the vocabulary.
    operators, properties, comprehensions: The syntactic forms.
    primitives: The table of built-in functions, which `quantifiers`, `premises` and `*_functions` implement.
    definitions: The functions of `library.txt` and of a vocabulary, which are written in the language itself.

Evaluating:
    frames: The variable bindings of an evaluation, and its record of failed premises and unknown facts.
    numbers, lists, labels: Interval arithmetic, operations on ragged lists, and words as integer codes.
    results, unknown_facts: Turn values into answers, or into the reason why there is none.

Scenes as data:
    table: The interface that the evaluator reads. `scene_table` implements it for one scene graph.
    samples, envelope: Monte Carlo samples of uncertain scenes, and bounds that hold in every sample.
    facts, relations: Decide whether a label or a stated relation means what a question asks.
"""
