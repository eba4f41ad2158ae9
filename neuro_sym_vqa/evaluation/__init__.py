"""Scoring detectors and reasoners on a data set, and explaining their errors. Start at `compare`.

Three terms recur. A *side* is one detector with one reasoner. A *case* is a question with all that is needed to score
it. A *mark* is the credit that an answer earns, from 0 to 1.

Running a comparison:

- `compare`: the entry points `compare` and `evaluate`.
- `scorer`, `cases`: putting the questions to one side and marking its answers.
- `results`, `comparison`: what is returned for one side, and for several.
- `leakage`, `provenance`, `side_names`: leaving out training pictures, recording what made a result, and naming it.

Scores:

- `accuracy`, `significance`: confidence intervals and significance tests.
- `replies`, `lenient_score`, `refusals`: reading a model's free-text reply.
- `circular_eval`, `consistency`: scores over rotated options and over linked probe questions.
- `groups`, `skills`, `subjects`, `written_programs`, `weaknesses`: breakdowns by type, skill and object.
- `object_matches`, `detection`, `class_calibration`: matching detections to labels, scoring them and calibrating them.

Error analysis:

- `causes`: one cause for each error.
- `faults`, `first_fault`: the detection faults behind an error, found by repairing the scene or by tracing the steps.
- `true_scene_causes`: causes in the data, the language or the reasoning.
"""
