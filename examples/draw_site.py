"""Draw the small building site that the manual's guides use: python examples/draw_site.py

It writes these into the current folder:

    site/                  a data set in YOLO's format, with a few mistakes in its train labels
    predictions/           what an imperfect detector might say of the val pictures
    gate.mp4               a worker who takes a helmet off (only if PyAV is installed)
    gate-predictions/      that worker's boxes in each frame
"""

import random
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

WIDTH, HEIGHT = 320, 200
COLORS = {"person": "steelblue", "helmet": "gold", "vest": "darkorange"}
CLASSES = list(COLORS)
FRAMES_PER_SECOND = 4


class Box(NamedTuple):
    name: str
    left: float
    top: float
    width: float
    height: float


def worker(left: float, top: float, has_helmet: bool = True, has_vest: bool = True) -> list[Box]:
    """Return the boxes of a person and of what they wear."""
    boxes = [Box("person", left, top, 44, 120)]
    if has_helmet:
        boxes.append(Box("helmet", left + 8, top, 28, 18))
    if has_vest:
        boxes.append(Box("vest", left + 2, top + 36, 40, 42))
    return boxes


def random_workers(rng: random.Random) -> list[Box]:
    """Return the boxes of one to three workers, most of whom are dressed for the site."""
    boxes = []
    for left in sorted(rng.sample([15, 90, 165, 240], rng.randint(1, 3))):
        boxes += worker(left + rng.randint(0, 20), rng.randint(20, 70), rng.random() < 0.85, rng.random() < 0.85)
    return boxes


def draw(boxes: list[Box]) -> Image.Image:
    """Return a picture of these objects."""
    picture = Image.new("RGB", (WIDTH, HEIGHT), "gainsboro")
    pen = ImageDraw.Draw(picture)
    for name, left, top, width, height in boxes:
        if name == "person":
            pen.ellipse((left + 10, top + 2, left + width - 10, top + 32), "tan")
            top, height = top + 32, height - 32
        pen.rounded_rectangle((left, top, left + width, top + height), 8, COLORS[name])
    return picture


def yolo_line(box: Box) -> str:
    """Return a box as YOLO writes it: its class, centre and size, in fractions of the picture."""
    x, y = box.left + box.width / 2, box.top + box.height / 2
    return (
        f"{CLASSES.index(box.name)} {x / WIDTH:.4f} {y / HEIGHT:.4f} {box.width / WIDTH:.4f} {box.height / HEIGHT:.4f}"
    )


def write_lines(path: str, lines: list[str]) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(f"{line}\n" for line in lines))


def with_mistakes(number: int, boxes: list[Box]) -> list[Box]:
    """Return a train picture's labels. Three of the pictures get a mistake that labellers often make."""
    duplicate, sliver, stray_helmet = boxes[0], Box("vest", 2, 5, 2, 50), Box("helmet", 280, 0, 28, 18)
    return boxes + {3: [duplicate], 8: [sliver], 15: [stray_helmet]}.get(number, [])


def detect(boxes: list[Box], rng: random.Random) -> list[str]:
    """Return the lines of a detector that is too unsure of helmets, and sometimes sees one that is not there."""
    scores = [rng.uniform(0.35, 0.95) if box.name == "helmet" else rng.uniform(0.8, 0.99) for box in boxes]
    lines = [f"{yolo_line(box)} {score:.2f}" for box, score in zip(boxes, scores, strict=True)]
    if rng.random() < 0.5:
        false_helmet = Box("helmet", rng.randint(0, 290), 0, 28, 18)
        lines.append(f"{yolo_line(false_helmet)} {rng.uniform(0.05, 0.3):.2f}")
    return lines


def write_data_set() -> None:
    rng = random.Random(1)
    write_lines("site/data.yaml", ["train: train/images", "val: val/images", f"names: {CLASSES}"])
    for split, numbers in (("train", range(1, 61)), ("val", range(61, 81))):
        Path(f"site/{split}/images").mkdir(parents=True, exist_ok=True)
        for number in numbers:
            boxes = random_workers(rng)
            draw(boxes).save(f"site/{split}/images/{number}.png")
            write_lines(f"site/{split}/labels/{number}.txt", [yolo_line(box) for box in with_mistakes(number, boxes)])
            if split == "val":
                write_lines(f"predictions/{number}.txt", detect(boxes, rng))


def write_video() -> None:
    import av

    write_lines("gate-predictions/classes.txt", CLASSES)
    with av.open("gate.mp4", "w") as video:
        stream = video.add_stream("mpeg4", FRAMES_PER_SECOND, width=WIDTH, height=HEIGHT)
        for frame in range(10 * FRAMES_PER_SECOND):
            seconds = frame / FRAMES_PER_SECOND
            boxes = worker(10 + 25 * seconds, 50, has_helmet=not 3 <= seconds < 7)
            write_lines(f"gate-predictions/gate_{frame + 1}.txt", [f"{yolo_line(box)} 0.9" for box in boxes])
            video.mux(stream.encode(av.VideoFrame.from_image(draw(boxes))))
        video.mux(stream.encode())


if __name__ == "__main__":
    if existing := [name for name in ("site", "predictions", "gate.mp4", "gate-predictions") if Path(name).exists()]:
        raise SystemExit(f"This folder already has {', '.join(existing)}, so nothing was written.")
    write_data_set()
    if find_spec("av"):
        write_video()
