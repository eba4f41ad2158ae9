# Stacked attention over a pretrained backbone's features. Keys that are left out come from rn.yaml.
reasoner: cnn_lstm_sa
model:
  side: 224 # a picture is resized to a square of this many pixels a side
  backbone: resnet18 # or resnet50, or resnet101 as in the CLEVR paper; the features are its third stage's
  backbone_from: timm/resnet18.a1_in1k # a Hugging Face model, or a safetensors file
  word_width: 32
  question_width: 64
  glimpses: 2 # rounds of attention
  decoder_widths: [256]
  dropout: 0.1
training:
  batch_size: 64
  learning_rate: 0.002
  curriculum: 0.3
