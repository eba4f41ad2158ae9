version: 1
reasoner: rn
model:
  positions: ground
  bucket: 20
  aggregation: sum
  max_objects: 10
  word_width: 32
  question_width: 128
  slots: 8
  pointers: 4
  pair_widths: [96, 96, 96]
  sum_scale: 0.1
  decoder_widths: [192, 192]
  dropout: 0.0
data:
  scenes: 20000
  per_scene: 30
  templates: [builtin]
  seed: 0
  merge_synonyms: true
  held_out_scenes: 500
training:
  steps: 20000
  max_minutes: null
  batch_size: 256
  optimizer: muon
  learning_rate: 0.004
  weight_decay: 0.02
  clip_norm: 1.0
  warm_up: 0.01
  decay: 0.5
  curriculum: 0.25
  word_vectors: null
  validations: 20
  compile: true
