"""The only place where the core names a plugin."""

TRUE_SCENES, DETECTOR, PHOTO_DETECTOR = "gt", "mmdet", "photo"
PHOTO_REGIONS = "photo=regions"
PARSER = "grammar"
RULES, HYBRID, LOOKING = "rules", "hybrid", "vlm"
NETWORKS = ("rn", "rrn", "rn_paper")
"""These come with weights, for objects without names."""

PROVIDED = {
    "generate_scenes": "nsvqa_clevr.generator.scenes",
    "locate": "nsvqa_clevr.solids",
    "read_scenes": "nsvqa_clevr.scenes",
    "render_images": "nsvqa_clevr.renderer.images",
}
"""The names of the package that a plugin supplies, each with its module."""
