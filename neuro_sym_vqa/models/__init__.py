"""Neural reasoners at inference: their inputs, their building blocks and their weights. `training` trains them.

Read `network` first, and then `neural_reasoner`. The networks themselves are plugins, such as `nsvqa_rn`.

- `network`: the base class of a network, and the classifier head.
- `neural_reasoner`: runs a trained network as a reasoner.
- `answer_verifier`: checks a network's answer against the rule-based one, and sets its confidence.
- `encoded_inputs`: the `Codebook`, which turns scenes and questions into arrays.
- `batches`: cuts those arrays into batches of tensors.
- `object_features`, `image_features`, `question_encoders`: features of objects, pictures and questions.
- `config`, `overrides`: the typed YAML config, and `--set KEY=VALUE`.
- `checkpoints`: reads and writes weights as safetensors.
- `pretrained`, `word_vectors`: Hugging Face models, and GloVe, word2vec or spaCy vectors.
"""
