"""Programs as lists of typed steps, the executor that runs them on a scene, and the types of questions and answers.

The English parser and CLEVR's files both give programs as steps. A step has no code of its own: its meaning is a piece
of the query language (`neuro_sym_vqa.logic`). Read `program` first, and then `operations`.

Programs:
    program: `Program` and `Step`, with their type checks.
    operations: The table of operations, each with its signature, its meaning and its wording.
    step_definitions, terms: The meanings that depend on a step's arguments, and the pieces that they are built from.
    translation: Turn steps into query text and compiled code.

Running:
    executor: `execute`, which gives an `Answer` with a trace, or the reason for having none.
    probability: Estimate an answer's probability on an uncertain scene.

Explaining:
    explanation: The lines that `ask --explain` prints.
    step_descriptions: Say what a step does. `result_phrases` and `noun_phrases` describe what it gives.

Questions and answers:
    question, answer: `Question` and `Answer`, and the normalisation of their text.
    choices: Multiple-choice options and prompts.
    probe_kinds: The names of the ways in which one question probes another.
"""
