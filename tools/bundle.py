"""Make a run's best checkpoint the bundled one: python tools/bundle.py NAME RUN [LOOK]

LOOK is a run whose patch classifier a detector takes over.
Weights are stored in half precision, and files by their last name only.
"""

import sys
from pathlib import Path

from neuro_sym_vqa.models.checkpoints import read_header, read_tensors, save_checkpoint

name, run = sys.argv[1], Path(sys.argv[2])
shared = {"prior": "baselines", "lstm": "baselines", "rn_paper": "rn"}
file = f"nsvqa_{shared[name]}/{name}" if name in shared else f"nsvqa_{name}/weights"
header = read_header(run, name)
if data := header["config"].get("data"):
    data["templates"] = [Path(folder).name for folder in data["templates"]]
    data["reask"] = data.get("reask") and Path(data["reask"]).name
if backbone := header["config"].get("backbone_from"):
    header["config"]["backbone_from"] = Path(backbone).name if Path(backbone).is_absolute() else backbone
tensors = read_tensors(run)
for look in map(Path, sys.argv[3:]):
    header["config"]["closer_look"] = read_header(look, name)["config"]["closer_look"]
    tensors |= {key: tensor for key, tensor in read_tensors(look).items() if key.startswith("closer_look.")}
tensors = {key: t.half() if t.is_floating_point() and "/" not in key else t for key, t in tensors.items()}
if not all(tensor.isfinite().all() for tensor in tensors.values()):
    sys.exit("These weights do not fit half precision.")
save_checkpoint(Path(__file__).parent.parent / "plugins" / f"{file}.safetensors", name, tensors, header)
