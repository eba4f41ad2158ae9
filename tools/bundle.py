"""Make a run's best checkpoint the bundled one: python tools/bundle.py NAME RUN [PATCH_RUN]

PATCH_RUN is a run whose patch classifier is added to the detector of RUN.
Weights are stored in half precision, and the config's paths are cut to their last part.
"""

import sys
from pathlib import Path

from neuro_sym_vqa.models.checkpoints import read_header, read_tensors, save_checkpoint
from nsvqa_mmdet.patch_classifier import PATCH_CLASSIFIER_KEY

# The models that are one of several in their plugin.
PLUGIN_OF = {"prior": "baselines", "lstm": "baselines", "rn_paper": "rn"}

name, run = sys.argv[1], Path(sys.argv[2])
file = f"nsvqa_{PLUGIN_OF[name]}/{name}" if name in PLUGIN_OF else f"nsvqa_{name}/weights"

header = read_header(run, name)
config = header["config"]
if data := config.get("data"):
    data["templates"] = [Path(folder).name for folder in data["templates"]]
    data["reask"] = data.get("reask") and Path(data["reask"]).name
backbone = config.get("backbone_from")
if backbone and Path(backbone).is_absolute():
    config["backbone_from"] = Path(backbone).name

tensors = read_tensors(run)
for patch_run in map(Path, sys.argv[3:]):
    config[PATCH_CLASSIFIER_KEY] = read_header(patch_run, name)["config"][PATCH_CLASSIFIER_KEY]
    tensors |= {
        key: tensor for key, tensor in read_tensors(patch_run).items() if key.startswith(f"{PATCH_CLASSIFIER_KEY}.")
    }
# A key with a slash is not a weight, and keeps its precision.
tensors = {
    key: tensor.half() if tensor.is_floating_point() and "/" not in key else tensor for key, tensor in tensors.items()
}
if not all(tensor.isfinite().all() for tensor in tensors.values()):
    sys.exit("These weights do not fit half precision.")
save_checkpoint(Path(__file__).parent.parent / "plugins" / f"{file}.safetensors", name, tensors, header)
