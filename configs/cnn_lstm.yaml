# A pretrained backbone's pooled features beside an LSTM. Keys that are left out come from rn.yaml.
reasoner: cnn_lstm
model:
  side: 224 # a picture is resized to a square of this many pixels a side
  backbone: resnet18 # or resnet50, or resnet101 as in the CLEVR paper; the features are its third stage's
  backbone_from: timm/resnet18.a1_in1k # a Hugging Face model, or a safetensors file
  word_width: 32
  question_width: 96
  decoder_widths: [256, 256]
  dropout: 0.2
training:
  curriculum: 0.0
