"""Core-seconds for each rendered picture, with Blender's start-up.

python benchmarks/rendering.py [PICTURES]
"""

import resource
import sys
import tempfile
from pathlib import Path

import neuro_sym_vqa as vqa

count = int(sys.argv[1]) if len(sys.argv) > 1 else 20
with tempfile.TemporaryDirectory() as folder:
    renders = list(vqa.render_images(list(vqa.generate_scenes(count)), Path(folder), threads=1))
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{len(renders)} pictures: {(usage.ru_utime + usage.ru_stime) / count:.2f} core-seconds each")
