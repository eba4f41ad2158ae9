"""Scenes: the objects in a picture, their attributes and relations, and the words for them, in any world.

Read `graph.py` first.

- `graph.py`, `objects.py` and `box.py` hold the `SceneGraph`, the `SceneObject` and the `Box`.
- `detections.py` builds a scene from a detector's arrays.
- `alternative_scenes.py` lists the scenes that a detector found nearly as likely.
- `relations.py` computes spatial relations, and `geometry.py` boxes, occlusion and positions on the ground.
- `vocabulary.py` holds the `Vocabulary` of a world, `definition.py` a word that it defines, and `vocabulary_file.py`
  reads one from a file.
- `words.py` knows the synonyms and kinds of everyday nouns. It draws on `inflection.py` for plurals, `compounds.py`
  for head nouns and `signs.py` for labels such as "A+". `everyday_names.py` picks the names for photographs.
- `labels.py` normalises the class names of labelling tools and detectors.
- `pictures.py` finds, opens and saves picture files.
"""
