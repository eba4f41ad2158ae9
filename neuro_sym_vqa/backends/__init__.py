"""The plugin system: what a plugin registers, how plugins are found, and how the core runs them.

Read `plugins` first.

- `plugins`: the records that a plugin registers, and the `LoadOptions` and `TrainingJob` that it receives.
- `protocols`: the methods that a loaded detector, parser or reasoner must have.
- `hooks`: the pluggy hooks through which the records are registered.
- `registry`: finds the installed plugins and looks them up by name.
- `loaded_detector`, `loaded_reasoner`: load a plugin lazily, run it in batches and check its results.
- `interpreter_loader`: builds the rule-based interpreter with the chosen parser plugin.
- `score_calibration`: the user's thresholds and calibration for a detector's scores.
- `devices`: device selection and `torchrun` process groups.
"""
