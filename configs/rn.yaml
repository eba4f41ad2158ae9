# The default Relation Network. Your own config need hold only the keys that differ.
# The other neural reasoners take `data` and `training` from here too.
version: 1
reasoner: rn
model:
  positions: ground # how a position is encoded: ground, buckets, one_hot or enumeration
  bucket: 20 # a bucket's width in pixels, for `buckets`
  aggregation: sum # how pairs are combined: sum, mean or concatenation
  max_objects: 10 # for `concatenation`, which has fixed inputs for each pair
  word_width: 32 # of a word embedding
  question_width: 96 # of the question encoder's LSTM
  slots: 8 # phrases that objects are matched against; 0 gives the paper's first layer
  pointers: 4 # weighted copies of an object's attributes in g's output; the paper has 0
  pair_widths: [96, 96, 96] # the layers of g, which runs on each pair of objects
  sum_scale: 0.1 # multiplies the sum over pairs
  decoder_widths: [160, 160] # the hidden layers of f, the classifier
  dropout: 0.0 # before f's last layer
data:
  # These eight shape the generated training set, which is used when there is no --data or it has no questions.
  scenes: 10000
  per_scene: 30 # questions
  templates: [builtin] # `builtin`, and any folders or files of question templates
  idle_relations: 0.3 # the fraction of relations that may be redundant, as some are in CLEVR's own questions
  seed: 0
  shards: 1 # parts that are generated in parallel, on one core each
  reask: null # a file of further questions to ask about the generated scenes; the rules supply the answers
  reask_per_scene: 10 # questions from that file
  merge_synonyms: true # read "balls" as "sphere"
  held_out_scenes: 500 # the most scenes to validate on; never more than a tenth of --data
training:
  steps: 5000
  max_minutes: null # if set, the schedule is fitted to this time and `steps` is not used
  batch_size: 256 # questions, in all processes together
  optimizer: muon # or adam
  learning_rate: 0.003
  weight_decay: 0.02
  clip_norm: 1.0 # the gradient's largest norm; 0 turns clipping off
  # These four are fractions of the run.
  warm_up: 0.01 # at the start, the learning rate rises linearly
  decay: 0.6 # at the end, it falls linearly to 0
  curriculum: 0.05 # questions of up to 9 words first, then ever longer ones
  small_scenes: 0.0 # scenes of few objects first, which are cheaper and quicker to learn from
  word_vectors: null # a GloVe or word2vec text file, or spacy:PIPELINE
  validations: 20 # in the whole run
  compile: true # on one GPU, record a step as a CUDA graph and replay it
