"""The speed of checking five rules on frames of 50 boxes: python benchmarks/rule_speed.py"""

import time

import numpy as np

import neuro_sym_vqa as vqa

RULES = [
    "every person wears a helmet",
    "every person wears a vest",
    "no person is within 20 pixels of a forklift",
    "at most twenty people",
    "there are at least as many helmets as people",
]
FRAMES = 300

rng, names = np.random.default_rng(0), ["person"] * 16 + ["helmet"] * 16 + ["vest"] * 16 + ["forklift"] * 2
rules = vqa.Rules(RULES, names)


def frame():
    corners = np.tile(rng.uniform(0, (1800, 850), (18, 2)), 2)
    parts = [corners[:16] + box for box in ([0, 0, 80, 200], [20, 0, 60, 35], [10, 60, 70, 130])]
    return np.vstack([*parts, corners[16:] + np.array([0, 0, 120, 150])]), names, rng.uniform(0.45, 1, len(names))


def timed(title, work, inputs):
    times, results = [], []
    for own in inputs:
        start = time.process_time()
        results.append(work(own))
        times.append(time.process_time() - start)
    print(f"{title}: {1000 * np.median(times):.2f} ms, the median of {len(times)} frames")
    return results


scenes = timed(
    "The scene, from arrays",
    lambda own: vqa.scene_from_boxes(*own, size=(1920, 1080)),
    [frame() for _ in range(FRAMES)],
)
verdicts = timed("Five verdicts", rules.check, scenes)
timed("The objects at fault", lambda own: [verdict.objects for verdict in own], verdicts)
timed("Five probabilities", lambda own: [verdict.probability for verdict in own], verdicts[:20])
