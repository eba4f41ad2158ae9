version: 1
reasoner: rn
model:
  positions: ground
  bucket: 20
  aggregation: sum
  max_objects: 10
  word_width: 4
  question_width: 4
  slots: 2
  pointers: 1
  pair_widths:
  - 4
  - 4
  sum_scale: 0.1
  decoder_widths:
  - 4
  dropout: 0.0
data:
  scenes: 10000
  per_scene: 30
  templates:
  - builtin
  idle_relations: 0.3
  seed: 0
  merge_synonyms: true
  held_out_scenes: 500
training:
  steps: 4
  max_minutes: null
  batch_size: 4
  optimizer: muon
  learning_rate: 0.003
  weight_decay: 0.02
  clip_norm: 1.0
  warm_up: 0.01
  decay: 0.6
  curriculum: 0.05
  word_vectors: null
  validations: 2
  compile: true
