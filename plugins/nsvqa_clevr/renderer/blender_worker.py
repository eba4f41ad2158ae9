"""Runs inside Blender: builds the studio, then renders each job of a JSON file.

It imports nothing of ours, because Blender's Python has other versions of our dependencies.
For each job it writes the picture, and prints the visible pixels of each object.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy  # isort: skip (as a module, bpy must come first: it provides the next two)
import bmesh
import numpy as np
from mathutils import Vector

# Size, watts and colour of the key, fill and back lights.
AREA_LIGHTS = ((0.5, 78.5, (1, 0.93, 0.82)), (0.5, 23.6, (0.76, 0.82, 1)), (1.0, 39.3, (1, 1, 1)))


def add_object(data: Any) -> Any:
    """Add an object with this mesh, light or camera to the scene, and return it."""
    thing = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def aim(thing: Any, position: list[float]) -> None:
    """Move a camera or a light to `position`, and point it at the origin."""
    thing.location = position
    thing.rotation_euler = (-Vector(position)).to_track_quat("-Z", "Y").to_euler()


def make_mesh(shape: str) -> Any:
    """Return a mesh of the shape, with a half-extent of 1 and rounded edges."""
    draft = bmesh.new()
    if shape == "sphere":
        bmesh.ops.create_uvsphere(draft, u_segments=64, v_segments=32, radius=1)
    else:
        if shape == "cube":
            bmesh.ops.create_cube(draft, size=2)
        else:
            bmesh.ops.create_cone(draft, cap_ends=True, segments=64, radius1=1, radius2=1, depth=2)
        sharp = [edge for edge in draft.edges if edge.calc_face_angle() > 1]
        offset = 0.12 if shape == "cube" else 0.07
        bmesh.ops.bevel(draft, geom=sharp, offset=offset, segments=8, profile=0.5, affect="EDGES")
    for face in draft.faces:
        face.smooth = face.calc_area() < 1
    mesh = bpy.data.meshes.new(shape)
    draft.to_mesh(mesh)
    mesh.materials.append(None)
    return mesh


def make_material(name: str) -> Any:
    """Return the material "metal", "rubber" or "flat". Each takes the colour of the object that has it."""
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    color = nodes.new("ShaderNodeObjectInfo").outputs["Color"]

    def shader(kind: str, roughness: float | None = None, tinted: bool = True) -> Any:
        node = nodes.new(kind)
        if tinted:
            link(color, node.inputs["Color"])
        if roughness is not None:
            node.inputs["Roughness"].default_value = roughness
        if kind == "ShaderNodeBsdfAnisotropic":
            node.distribution = "GGX"
        return node.outputs[0]

    def mix(first: Any, second: Any, fraction: float) -> Any:
        node = nodes.new("ShaderNodeMixShader")
        node.inputs[0].default_value = fraction
        link(first, node.inputs[1])
        link(second, node.inputs[2])
        return node.outputs[0]

    glossy = "ShaderNodeBsdfAnisotropic"
    if name == "metal":
        surface = mix(shader(glossy, 0.447), shader(glossy, 0.1), 0.6)
    elif name == "rubber":
        cloth = mix(shader("ShaderNodeBsdfDiffuse"), shader("ShaderNodeBsdfSheen", 0.5, tinted=False), 0.08)
        surface = mix(cloth, shader(glossy, 0.55, tinted=False), 0.03)
    else:
        surface = shader("ShaderNodeEmission")
        material.cycles.emission_sampling = "NONE"
    link(surface, nodes["Material Output"].inputs["Surface"])
    return material


def add_ground() -> None:
    """Add a floor that curves up into a wall far behind the objects."""
    bend = [(-18 - 10 * math.sin(angle), 10 - 10 * math.cos(angle)) for angle in np.linspace(0, math.pi / 2, 24)]
    profile = [(40.0, 0.0), *bend, (-28.0, 30.0)]
    mesh = bpy.data.meshes.new("ground")
    faces = [(2 * i, 2 * i + 1, 2 * i + 3, 2 * i + 2) for i in range(len(profile) - 1)]
    mesh.from_pydata([(x, y, z) for x, z in profile for y in (-50, 50)], [], faces)
    paint = bpy.data.materials.new("ground")
    paint.use_nodes = True
    diffuse = paint.node_tree.nodes.new("ShaderNodeBsdfDiffuse")
    paint.node_tree.links.new(diffuse.outputs[0], paint.node_tree.nodes["Material Output"].inputs["Surface"])
    mesh.materials.append(paint)
    ground = add_object(mesh)
    ground.rotation_euler = (0, 0, math.radians(-41))
    ground.color = (0, 0, 0, 1)


class Studio:
    """Blender's scene with the ground, lights and camera, which every job reuses."""

    def __init__(self, settings: dict[str, Any]) -> None:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        self.scene = scene = bpy.context.scene
        self.samples = settings["samples"]
        scene.render.engine = "CYCLES"
        scene.render.use_persistent_data = True
        scene.render.image_settings.color_mode = "RGBA"
        if settings["threads"]:
            scene.render.threads_mode = "FIXED"
            scene.render.threads = settings["threads"]
        scene.view_settings.view_transform = "Standard"
        scene.cycles.use_adaptive_sampling = False
        scene.cycles.use_light_tree = False
        scene.cycles.max_bounces = 6
        scene.cycles.blur_glossy = 2.0
        scene.cycles.denoising_prefilter = "FAST"
        scene.cycles.denoising_quality = "FAST"
        scene.camera = add_object(bpy.data.cameras.new("camera"))
        scene.camera.data.lens = settings["lens"]
        scene.camera.data.sensor_width = settings["sensor"]
        add_ground()
        sun = add_object(bpy.data.lights.new("sun", "SUN"))
        sun.data.energy = 0.45
        sun.data.angle = 0.2
        sun.rotation_euler = (0.236, 0.417, 0.097)
        self.lights = []
        for size, watts, color in AREA_LIGHTS:
            light = add_object(bpy.data.lights.new("area", "AREA"))
            light.data.size = size
            light.data.energy = watts
            light.data.color = color
            self.lights.append(light)
        self.meshes = {shape: make_mesh(shape) for shape in ("cube", "sphere", "cylinder")}
        self.materials = {name: make_material(name) for name in ("metal", "rubber", "flat")}

    def render_job(self, job: dict[str, Any]) -> list[int]:
        """Write one job's picture, and return each object's number of visible pixels."""
        scene = self.scene
        scene.render.resolution_x, scene.render.resolution_y = job["size"]
        scene.cycles.seed = job["seed"]
        aim(scene.camera, job["camera"])
        for light, position in zip(self.lights, job["lights"], strict=True):
            aim(light, position)
        things = []
        for spec in job["objects"]:
            thing = add_object(self.meshes[spec["shape"]])
            thing.location = spec["position"]
            thing.scale = [spec["position"][2]] * 3  # its centre's height is its half-extent
            thing.rotation_euler = (0, 0, spec["rotation"])
            thing.color = (*spec["color"], 1)
            thing.material_slots[0].link = "OBJECT"
            thing.material_slots[0].material = self.materials[spec["material"]]
            things.append(thing)
        self.render(job["path"], flat=False)
        # A second, flat picture has each object's number as its brightness.
        for number, thing in enumerate(things, 1):
            thing.color = (number, number, number, 1)
        self.render(job["path"] + ".exr", flat=True)
        image = bpy.data.images.load(job["path"] + ".exr")
        pixels = np.empty(len(image.pixels), dtype=np.float32)
        image.pixels.foreach_get(pixels)
        bpy.data.images.remove(image)
        Path(job["path"] + ".exr").unlink()
        for thing in things:
            bpy.data.objects.remove(thing)
        counts = np.bincount(np.rint(pixels[::4]).astype(int), minlength=len(things) + 1)
        return [int(count) for count in counts[1 : len(things) + 1]]

    def render(self, path: str, flat: bool) -> None:
        """Render to `path`: a PNG, or with `flat` an EXR of the objects' unshaded colours."""
        scene = self.scene
        scene.view_layers[0].material_override = self.materials["flat"] if flat else None
        scene.cycles.samples = 1 if flat else self.samples
        scene.cycles.use_denoising = not flat
        scene.cycles.filter_width = 0.01 if flat else 1.5
        scene.render.image_settings.file_format = "OPEN_EXR" if flat else "PNG"
        scene.render.image_settings.color_depth = "32" if flat else "8"
        scene.render.filepath = path
        bpy.ops.render.render(write_still=True)


def main() -> None:
    """Render each job in the file that the last argument names. Its first line has the settings."""
    with Path(sys.argv[-1]).open(encoding="utf-8") as lines:
        studio = Studio(json.loads(next(lines)))
        for line in lines:
            print("\nVISIBLE", json.dumps(studio.render_job(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
