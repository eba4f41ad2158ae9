# A Relation Network on pixels. Keys that are left out come from rn.yaml.
# Santoro et al. have a question_width of 128, and g and f of width 256: four layers and two.
reasoner: rn_pixels
model:
  side: 128 # a picture is resized to a square of this many pixels a side
  channels: [24, 24, 24, 24] # each convolution halves the side, which leaves 64 cells
  word_width: 32
  question_width: 96
  pair_widths: [32, 32, 32]
  sum_scale: 0.002
  decoder_widths: [128, 128]
  dropout: 0.1
training:
  batch_size: 32
  learning_rate: 0.002
  curriculum: 0.3
