"""Training: `train`, which starts any plugin's training, and the training loop that all neural reasoners use.

Read `entry` first. For a network, the calls then go through `neural_plugin` and `network_setup` to `trainer`.

- `entry`: `train`, which checks the request, builds a `TrainingJob` and hands it to the plugin.
- `neural_plugin`: makes a trainable reasoner plugin out of a torch module.
- `network_setup`: prepares a network's config, data, weights and run.
- `data`: the encoded training and validation sets, and their cache.
- `examples`: collects, generates and encodes the examples of the user's data sets.
- `trainer`: the training loop, with its schedule and validation.
- `update_steps`, `optimizers`: one optimisation step, eager or as a CUDA graph; AdamW and Muon.
- `runs`, `run_lock`, `curves`: a run's checkpoints and log, the lock on its folder, and its learning curves.
"""
