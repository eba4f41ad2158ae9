# The paper's network with our optimiser and curriculum, which train it on a GPU in about a minute.
reasoner: rn
model:
  positions: buckets
  question_width: 256
  slots: 0
  pointers: 0
  pair_widths: [512, 512, 512, 512]
  decoder_widths: [512, 1024]
  dropout: 0.02
data:
  scenes: 120000
  per_scene: 25
  shards: 16
  held_out_scenes: 2000
training:
  steps: 8000
  batch_size: 1024
  learning_rate: 0.002
  weight_decay: 0.05
  curriculum: 0.2
  validations: 2
