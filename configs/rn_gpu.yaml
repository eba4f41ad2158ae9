# The bundled Relation Network: wider than rn.yaml's, with batches and data to suit a GPU.
reasoner: rn
model:
  word_width: 64
  question_width: 256
  slots: 12
  pair_widths: [256, 256, 256, 256]
  decoder_widths: [384, 384]
data:
  scenes: 100000
  per_scene: 25
  shards: 14
  held_out_scenes: 2000
training:
  steps: 25000
  batch_size: 2048
  learning_rate: 0.002
  weight_decay: 0.05
