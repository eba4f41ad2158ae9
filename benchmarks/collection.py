"""Indexing and searching a collection: python benchmarks/collection.py COCO WORK [ranking] [workers]

COCO is a folder with val pictures and their true boxes. WORK keeps the indexes.
"""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.inflection import plurals

FEWEST, EACH = 3, 15  # pictures that a query must hold of, and queries of a kind

data, work = vqa.Dataset(sys.argv[1], "val"), Path(sys.argv[2])
folder = next(iter(data.images.values())).parent


def queries():
    """By kind, each with the pictures that it holds of by the true boxes. They are drawn at random."""
    counts = {name: Counter(thing.name for thing in scene.objects) for name, scene in data.scenes.items()}
    common = [noun for noun, n in Counter(noun for own in counts.values() for noun in own).most_common() if n >= FEWEST]
    many = {noun: "people" if noun == "person" else next(iter(plurals(noun))) for noun in common}
    one = {noun: f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}" for noun in common}

    def where(holds, *nouns):
        return {name for name, own in counts.items() if holds(*(own[noun] for noun in nouns))}

    def left(a, b):
        places = {
            name: [[o.pixel[0] for o in s.objects if o.name == n] for n in (a, b)] for name, s in data.scenes.items()
        }
        return {name for name, (first, second) in places.items() if first and second and min(first) < max(second)}

    pairs = [(a, b) for a, b in permutations(common, 2) if len(where(min, a, b)) >= FEWEST]
    found = {
        "count": {f"exactly {n} {many[a]}": where(n.__eq__, a) for a in common for n in (2, 3, 4)}
        | {f"at least 3 {many[a]}": where((3).__le__, a) for a in common}
        | {f"more {many[a]} than {many[b]}": where(int.__gt__, a, b) for a, b in pairs if b == "person"},
        "negate": {f"{one[a]} and no {many[b]}": where(lambda x, y: x and not y, a, b) for a, b in pairs},
        "relate": {f"{one[a]} left of {one[b]}": left(a, b) for a, b in pairs},
        "one noun": {one[a]: where(bool, a) for a in common},
    }
    for kind, own in found.items():
        usable = sorted(text for text, true in own.items() if len(true) >= FEWEST)
        yield kind, {t: own[t] for t in (usable if kind == "one noun" else random.Random(0).sample(usable, EACH))}


def average_precision(scores, true):
    """Pictures with the same score share the worst of their ranks."""
    ranks = ([name for name, score in scores.items() if score >= scores[own]] for own in true)
    return np.mean([len(true.intersection(above)) / len(above) for above in ranks])


def ranking():
    import torch
    from transformers import AutoModel, AutoProcessor

    from nsvqa_photo.settings import EMBEDDING_MODEL

    collection = vqa.Collection(folder, "photo", index=work / "val")
    model, prepare = AutoModel.from_pretrained(EMBEDDING_MODEL), AutoProcessor.from_pretrained(EMBEDDING_MODEL)
    torch.set_grad_enabled(False)

    def embedded(features, **given):
        made = features(**prepare(**given, padding="max_length", max_length=64, return_tensors="pt")).pooler_output
        return torch.nn.functional.normalize(made, dim=-1)

    pictures = torch.cat([embedded(model.get_image_features, images=vqa.open_picture(f)) for f in data.images.values()])
    for kind, own in queries():
        rows = []
        for text, true in own.items():
            found = collection.find(text, len(data.images))
            ours = {
                Path(image).name: probability
                for image, probability in zip(found["image"], found["probability"], strict=True)
            }
            texts = embedded(model.get_text_features, text=[text, f"this is a photo of {text}."])
            theirs = (dict(zip(data.images, row.tolist(), strict=True)) for row in texts @ pictures.T)
            rows.append([average_precision(scores, true) for scores in (ours, *theirs)])
        ours, bare, prompted = 100 * np.mean(rows, axis=0)
        print(f"{kind}, {len(own)} queries: find {ours:.1f}; SigLIP 2 {bare:.1f}, with its prompt {prompted:.1f}")
    size = sum(file.stat().st_size for file in collection.index.rglob("*.parquet"))
    print(f"{len(data.images)} pictures, {size / len(data.images) / 1000:.1f} KB each", flush=True)


def workers():
    """Each worker has one core. The time is that of the whole command, with the loading of the models."""
    for count in (1, 2):
        with TemporaryDirectory() as scratch:
            start, cores = time.perf_counter(), sorted(os.sched_getaffinity(0))[:count]
            command = ["index", folder, "--detector", "photo", "--index", f"{scratch}/index", "--workers", str(count)]
            subprocess.run(
                [sys.executable, "-m", "neuro_sym_vqa", *command],
                env=os.environ | {"NSVQA_CACHE": scratch, "OMP_NUM_THREADS": "1"},
                preexec_fn=lambda cores=cores: os.sched_setaffinity(0, cores),
                check=True,
            )
        print(f"{count} workers: {time.perf_counter() - start:.0f} s for {len(data.images)} pictures", flush=True)


for name in sys.argv[3:] or ("ranking", "workers"):
    {"ranking": ranking, "workers": workers}[name]()
