"""Precision and recall of the scenes of `photo`: python benchmarks/photograph_scenes.py GQA COCO

GQA is the part that was set aside, whose val graphs are used, and COCO has a val split. Only what is shown counts.
"""

import sys
from pathlib import Path

import numpy as np

import neuro_sym_vqa as vqa
from neuro_sym_vqa.scene.geometry import boxes_of
from neuro_sym_vqa.scene.words import attributes_of, canonical_value, noun_of, nouns_for

sys.path.append(str(Path(__file__).parents[1] / "tools/photographs"))
import truth

photo = vqa.Pipeline("photo")


def pairs(data):
    return zip(data.scenes.values(), photo.detect_all([data.images[name] for name in data.scenes]), strict=True)


def twins_of(true, scene, among):
    """Return the true twin, or None, of each of these objects."""
    boxes, things = np.array(boxes_of(scene, (1, 1))).reshape(-1, 4)[among], [scene.objects[j] for j in among]
    return dict(
        zip(among, truth.match_objects(true, boxes, [o.name for o in things], [o.score for o in things]), strict=True)
    )


def format_rate(hits):
    return f"{np.mean(hits):.1%} of {len(hits):,}"


def calibration_error(probabilities, hits):
    """The mean gap between probability and frequency, over five bins of equal width."""
    bins, gaps = np.minimum(4, 5 * np.array(probabilities)).astype(int), np.subtract(probabilities, hits)
    return f"calibration error {abs(np.bincount(bins, gaps)).sum() / len(gaps):.3f}"


def objects(title, found, counts=lambda name: True):
    hits, scores, true_count = [], [], 0
    for true, scene in found:
        twins = twins_of(true, scene, [j for j in scene.evident() if counts(scene.objects[j].name)])
        hits += [i is not None for i in twins.values()]
        scores += [scene.objects[j].score for j in twins]
        true_count += len(true.objects)
    print(f"{title}: precision {format_rate(hits)}, recall {sum(hits) / true_count:.1%} of {true_count:,}", end=", ")
    print(calibration_error(scores, hits))


def colors(found):
    hits, probabilities = [], []
    for true, scene in found:
        for j, i in twins_of(true, scene, scene.evident()).items():
            labels = () if i is None else [value for own in true.objects[i].facts.values() for value in own]
            own, thing = {canonical_value(v) for v in labels if attributes_of(v)[:1] == ["color"]}, scene.objects[j]
            if own and thing.color:
                hits.append(thing.color in own)
                probabilities.append(thing.probabilities["color"][thing.color])
    print(f"Colours of the objects that were found: {format_rate(hits)}, {calibration_error(probabilities, hits)}")


def relations(found):
    """The graphs leave most relations out, so a shown one is judged only where they relate its two objects."""
    shown, recalled, probabilities = [], [], []
    for true, scene in found:
        twins, links = twins_of(true, scene, scene.evident()), truth.true_relations(true)
        seen = {
            (twins.get(i), name, twins.get(j)): probability
            for i, name, j, probability in scene.links(*truth.RELATIONS)
            if probability >= 0.5
        }
        recalled += [link in seen for link in links if {link[0], link[2]} <= {*twins.values()}]
        related = [{i, j} for i, name, j, _ in true.links(*true.relations) if not name.startswith("to the ")]
        judged = [link for link in seen if {link[0], link[2]} in related]
        # "The shirt on the man" and "the man wearing the shirt" are one fact.
        alike = links | {
            (j, other, i)
            for i, name, j in links
            for one, other in (("on", "wearing"), ("wearing", "on"))
            if name == one
        }
        shown += [link in alike for link in judged]
        probabilities += [seen[link] for link in judged]
    print(
        f"Relations of objects that were found: precision {format_rate(shown)}, recall {format_rate(recalled)}",
        end=", ",
    )
    print(calibration_error(probabilities, shown))


def location(found):
    rules, labelled = photo.using(reasoner="rules"), [(t, s) for t, s in found if "location" in t.properties]
    hits = [
        (rules.ask(scene, f"Is it {word}?").value == "yes") == (true.properties["location"] == (word,))
        for true, scene in labelled
        for word in ("indoors", "outdoors")
    ]
    print(f'"Is it indoors?" and "Is it outdoors?": {format_rate(hits)}')


graphs, data = [*pairs(vqa.Dataset(sys.argv[1], "val"))], vqa.Dataset(sys.argv[2], "val")
classes = {noun_of(name) for name in data.vocabulary.names}
objects("COCO's classes", pairs(data), lambda name: bool(classes & nouns_for(name)))
objects("GQA's graphs", graphs)
colors(graphs)
relations(graphs)
location(graphs)
