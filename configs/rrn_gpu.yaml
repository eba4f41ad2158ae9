# The bundled recurrent network: larger than rrn.yaml's, with batches and data to suit a GPU.
reasoner: rrn
model:
  word_width: 64
  question_width: 256
  slots: 12
  width: 128
  rounds: 5
  heads: 8
  decoder_widths: [256, 256]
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
