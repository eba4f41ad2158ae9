# The recurrent relational network. `data` and `training` keys that are left out come from rn.yaml.
reasoner: rrn
model:
  positions: ground # these five are as in rn.yaml
  bucket: 20
  word_width: 32
  question_width: 96
  slots: 8
  width: 64 # of an object's state
  rounds: 4 # of message passing
  heads: 4 # kinds of edge that a round can follow
  message_width: 8 # for each head
  pointers: 4 # weighted sums of the objects' attributes, which go straight to the classifier
  decoder_widths: [128, 128] # the classifier's hidden layers
  dropout: 0.0
  halt_at: null # such as 0.99: stop at the first round whose answer is this probable
  ponder_cost: null # such as 0.01: Adaptive Computation Time, with this cost for each round
  memory_slots: null # such as 8: the size of an external memory that objects write to and read from
