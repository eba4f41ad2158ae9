# The most frequent answer of each question type, taken as its final function (query_color, ...).
# Keys that are left out come from rn.yaml.
reasoner: prior
data:
  scenes: 8000
training:
  steps: 1000
  batch_size: 1024
  optimizer: adam
  learning_rate: 0.05
  curriculum: 0.0
  validations: 2
