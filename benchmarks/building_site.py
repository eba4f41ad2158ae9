"""Rules against a site's own "no-" classes: python benchmarks/building_site.py PPE

PPE is Roboflow 100's construction-safety set. A rule sees the true boxes of people, helmets and vests, and should fail
in the pictures that have a `no-helmet` or `no-vest` box.
"""

import sys
from collections import Counter

import neuro_sym_vqa as vqa

WORN = "helmet", "vest"

rules = vqa.Rules({name: f"every person wears a {name}" for name in WORN}, ["person", *WORN])
for split in ("train", "val"):
    tally = Counter()
    for scene in vqa.Dataset(sys.argv[1], split).scenes.values():
        names = [thing.name for thing in scene.objects]
        for verdict in rules.check(scene.keeping([i for i, name in enumerate(names) if not name.startswith("no ")])):
            tally[verdict.rule, f"no {verdict.rule}" in names, verdict.holds] += 1
    for name in WORN:
        found, missed, further, clear = (
            tally[name, marked, holds] for marked in (True, False) for holds in (False, True)
        )
        print(
            f"{split}, {name}: {found} of {found + missed} marked pictures, and {further} of {further + clear} others"
        )
