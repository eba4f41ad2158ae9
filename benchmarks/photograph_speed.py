"""Seconds a photograph on one core, from file to scene graph: python benchmarks/photograph_speed.py FOLDER [PICTURES]

The operations in the models' matrix products, convolutions and attention are counted in a second pass. Divided by the
rate of one large matrix product, they give the least time in which these models can run on this processor.
"""

import sys
from pathlib import Path

import torch
from timing import seconds
from torch.utils.flop_counter import FlopCounterMode, sdpa_flop_count

import neuro_sym_vqa as vqa
from neuro_sym_vqa.backends.devices import has_bfloat16

torch.set_num_threads(1)
first, *images = sorted(Path(sys.argv[1]).glob("*.jpg"))[: 1 + (int(sys.argv[2]) if sys.argv[2:] else 8)]
detector = vqa.Registry().detector("photo").load(vqa.LoadOptions(device="cpu"))
detector.detect([first])
square = torch.randn(1536, 1536).to(torch.bfloat16 if has_bfloat16(torch.device("cpu")) else torch.float32)

# The rate is sampled between the pictures, since other work on the machine changes it.
models = describing = products = 0
for image in images:
    image_features = []
    models += seconds(lambda i=image, s=image_features: s.append(detector.extract_features(i)))
    describing += seconds(lambda i=image, s=image_features: detector.build_scene(i, *s))
    products += seconds(lambda: square @ square)
rate, each = 2 * len(square) ** 3 * len(images) / products, (models + describing) / len(images)

# torch's counter does not know the CPU's kernel for attention.
attention = {
    torch.ops.aten._scaled_dot_product_flash_attention_for_cpu: lambda *shapes, **_: sdpa_flop_count(*shapes[:3])
}
detector._encoder._vision.requires_grad_(False)  # or the counter would look for its gradients
with FlopCounterMode(display=False, custom_mapping=attention) as counter:
    detector.detect(images)
operations = counter.get_total_flops() / len(images)

print(f"{each:.2f} s a picture ({len(images)} pictures), with {describing / len(images):.2f} s after the models")
print(f"{operations / 1e9:.0f} GFLOP a picture, which take {operations / rate:.2f} s at the matrix-multiply rate")
print(f"That is {operations / rate / each:.0%} of that rate, which is {rate / 1e9:.0f} GFLOP/s in {square.dtype}")
