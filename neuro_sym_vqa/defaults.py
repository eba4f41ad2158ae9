"""The names of the default plugins. This is the only place where the core names a plugin."""

# Detectors
TRUE_SCENES = "gt"
DETECTOR = "mmdet"
PHOTO_DETECTOR = "photo"
PHOTO_REGIONS = "photo=regions"

# The question parser
PARSER = "grammar"

# Reasoners
RULES = "rules"
HYBRID = "hybrid"
VLM = "vlm"
NETWORKS = ("rn", "rrn", "rn_paper")
"""The neural reasoners that come with trained weights. Those are for objects without names, as CLEVR's are."""

PLUGIN_EXPORTS = {
    "generate_scenes": "nsvqa_clevr.generator.scenes",
    "locate": "nsvqa_clevr.solids",
    "read_scenes": "nsvqa_clevr.scenes",
    "render_images": "nsvqa_clevr.renderer.images",
}
"""The public names of `neuro_sym_vqa` that a plugin implements, each with the module that defines it."""
