"""Learn what embeddings say of names and values: python tools/photographs/embeddings.py GQA LOGIC_FORMS WORK

GQA has val's graphs and test-dev's questions. It writes the photo plugin's knowledge.safetensors.
"""

import sys
from pathlib import Path

import counting
import numpy as np
import seeing
from work import Work, save, space

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.words import noun_of, value_of, words
from nsvqa_photo import knowledge
from nsvqa_photo.regions import ZERO_SHOT

val, testdev = vqa.Dataset(sys.argv[1], "val"), vqa.Dataset(sys.argv[1], "testdev")
nouns = sorted({noun_of(noun) for noun, uses in words().nouns.items() if uses})
values = sorted(set(map(value_of, words().values)))
known = knowledge.Knowledge(nouns, values, [], {})
work = Work(sys.argv[3], known)
known.tables.update(
    noun_texts=work.kept("nouns", lambda: space.words([*map(knowledge.noun_text, nouns)])),
    value_texts=work.kept("values", lambda: space.words([*map(knowledge.value_text, values)])),
    noun_uses=np.array([words().nouns.get(noun, 1) for noun in nouns], np.float32),
    value_uses=np.array([words().values.get(value, 1) for value in values], np.float32),
)


def without_zero_shot(sight):
    count = sum(region.source != ZERO_SHOT for region in sight.regions)
    return sight._replace(regions=sight.regions[:count], embeddings=sight.embeddings[:count])


names, facts = work.kept("forms", lambda: counting.from_forms(Path(sys.argv[2]), vqa.Parser(testdev.vocabulary)))
graphs, images = list(val.scenes.values()), dict.fromkeys([*(q.image for q in testdev.questions), *val.scenes])
sights = {image: without_zero_shot(work.sight(val.images[image])) for image in images}
seeing.fit(known, sights, graphs, counting.lifts(known, *counting.with_graphs(names, facts, graphs)))
save(known.tables, [nouns, values], knowledge.FILE)
