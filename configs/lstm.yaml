# An LSTM that reads the question and never sees the scene. Keys that are left out come from rn.yaml.
reasoner: lstm
model:
  word_width: 32
  question_width: 64
  decoder_widths: [128]
  dropout: 0.0
data:
  scenes: 8000
training:
  steps: 1500
  curriculum: 0.0
  validations: 5
