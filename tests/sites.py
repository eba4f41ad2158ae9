"""A drawn building site, as a YOLO data set, with a detector's output and a video."""

from random import Random

from PIL import Image, ImageDraw

SIZE = 200, 100
CLASSES = ["helmet", "person", "vest"]
_INKS = {"person": "steelblue", "helmet": "yellow", "vest": "orangered"}


def worker(x, helmet=True, vest=True):
    """Each box is a name, left, top, right, bottom and perhaps a score."""
    return [
        ("person", x, 20, x + 30, 90),
        *[("helmet", x + 6, 20, x + 24, 34)] * helmet,
        *[("vest", x + 4, 42, x + 26, 64)] * vest,
    ]


def drawn(boxes):
    picture = Image.new("RGB", SIZE, "gainsboro")
    for name, *corners in boxes:
        ImageDraw.Draw(picture).rectangle(corners[:4], _INKS[name])
    return picture


def as_yolo(boxes):
    def line(name, left, top, right, bottom, *score):
        sides = (
            (left + right) / 2 / SIZE[0],
            (top + bottom) / 2 / SIZE[1],
            (right - left) / SIZE[0],
            (bottom - top) / SIZE[1],
        )
        return " ".join(map(str, (CLASSES.index(name), *sides, *score))) + "\n"

    return "".join(line(*box) for box in boxes)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def yolo_site(root, **splits):
    """Each split maps its pictures' stems to their boxes."""
    write(
        root / "data.yaml",
        f"names: {CLASSES}\ntrain: elsewhere/train/images\nval: ../valid/images\ntest: ../test/images\n",
    )
    for split, pictures in splits.items():
        (root / split / "images").mkdir(parents=True)
        for stem, boxes in pictures.items():
            drawn(boxes).save(root / split / f"images/{stem}.png")
            if boxes:
                write(root / split / f"labels/{stem}.txt", as_yolo(boxes))
    return root


def predicted(folder, pictures, score=0.9):
    for stem, boxes in pictures.items():
        write(folder / f"{stem}.txt", as_yolo([(*box, score)[:6] for box in boxes]))
    return folder


def random_pictures(count, seed):
    rng = Random(seed)
    crews = (
        [worker(x + rng.randrange(8), rng.random() < 0.7) for x in rng.sample([5, 55, 105, 155], 2)]
        for _ in range(count)
    )
    return {f"{seed}-{number}": [box for own in crew for box in own] for number, crew in enumerate(crews)}


def write_video(path, pictures, rate=10, rotation=0):
    import av

    with av.open(path, "w") as container:
        stream = container.add_stream("mpeg4", rate)
        stream.width, stream.height = pictures[0].size
        stream.bit_rate = 2_000_000
        if rotation:
            stream.set_display_rotation(rotation)
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_image(picture)))
        container.mux(stream.encode())
    return path
