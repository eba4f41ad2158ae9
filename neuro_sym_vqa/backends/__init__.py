"""The plugin system: what a plugin registers, how plugins are found, and how the core runs them.

Read `plugins` first.

- `plugins`: the records that a plugin registers, and the `LoadOptions` and `TrainingJob` that it receives.
- `protocols`: the methods that a loaded detector, parser or reasoner must have.
- `registry`: looks up the installed plugins by name. They register through the hooks in `runtime.hooks`.
- `loaded_detector`, `loaded_reasoner`: load a plugin lazily, run it in batches and check its results.
- `interpreter_loader`: builds the rule-based interpreter with the chosen parser plugin.
- `score_calibration`: the user's thresholds and calibration for a detector's scores.
- `devices`: device selection and `torchrun` process groups.
"""
