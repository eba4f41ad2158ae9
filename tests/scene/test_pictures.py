"""Opening pictures of every format, orientation and state of damage."""

import numpy as np
import pytest
from PIL import Image

from neuro_sym_vqa import Dataset, NsvqaError, open_picture
from neuro_sym_vqa.scene.pictures import find_pictures, read_frame

FIRST = next(iter(Dataset.sample().images.values()))


def test_a_picture_turned_by_exif_comes_back_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    open_picture(FIRST).rotate(90, expand=True).save(tmp_path / "a.png", exif=exif)
    assert open_picture(tmp_path / "a.png").tobytes() == open_picture(FIRST).tobytes()


@pytest.mark.parametrize("tail", [b"\x01\x1a\x00\x02\x00\x00\x00\x02ab\x00\x00", b"\xff" * 7])
def test_a_malformed_exif_block_does_not_hide_the_picture(tmp_path, tail):
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x02\x01\x12\0\x03\0\0\0\x01\0\x06\0\0" + tail + bytes(4)
    open_picture(FIRST).save(tmp_path / "a.jpg", exif=exif)
    assert open_picture(tmp_path / "a.jpg").size == (320, 480)


@pytest.mark.parametrize("suffix", [".jfif", ".avif", ".HEIC"])
def test_pictures_as_browsers_and_phones_save_them(tmp_path, suffix):
    open_picture(FIRST).save(tmp_path / f"a{suffix}")
    (found,) = find_pictures([tmp_path])
    assert np.abs(np.asarray(open_picture(found), int) - np.asarray(open_picture(FIRST))).mean() < 3


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P", "keyed"])
def test_what_is_transparent_shows_a_light_ground(tmp_path, mode):
    picture = Image.new("RGBA", (2, 1), (255, 0, 0, 0))
    picture.putpixel((1, 0), (0, 0, 0, 255))
    if mode == "keyed":
        picture.convert("RGB").save(tmp_path / "a.png", transparency=(255, 0, 0))
    else:
        picture.convert(mode).save(tmp_path / "a.png")
    assert np.asarray(open_picture(tmp_path / "a.png")).tolist() == [[[255] * 3, [0] * 3]]


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp", ".tif", ".heic", ".avif"])
def test_the_size_in_a_header_is_the_upright_one(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6
    open_picture(FIRST).save(file := tmp_path / f"a{suffix}", exif=exif.tobytes())
    assert read_frame(file).size == open_picture(file).size == (320, 480)


def test_true_scenes_are_only_for_their_own_pictures(nsvqa, tmp_path):
    data, asked = Dataset.sample(), "How many things are there?"
    options = "--detector", "gt", "--data", data.root, "--reasoner", "rules"
    open_picture(FIRST).convert("L").resize((240, 160)).save(FIRST.name, "JPEG", quality=30)
    assert nsvqa("ask", FIRST.name, asked, *options).out == f"{len(data.scenes[FIRST.name].objects)}\n"
    for other in [*data.images.values()][1:4]:
        open_picture(other).save(FIRST.name)
        assert "Another picture has this name" in nsvqa("ask", FIRST.name, asked, *options, status=1).err


def test_sixteen_bit_gray_is_scaled_not_clipped(tmp_path):
    Image.fromarray(np.full((4, 4), 0x8000, np.uint16)).save(tmp_path / "a.png")
    assert open_picture(tmp_path / "a.png").getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize("content", [b"", b"text", FIRST.read_bytes()[:5000]], ids=["empty", "text", "cut off"])
def test_an_unreadable_picture_is_named(tmp_path, content):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(NsvqaError, match=r"a\.png: it is cut off, or not a picture"):
        open_picture(tmp_path / "a.png")


def test_a_huge_picture_is_refused(tmp_path):
    Image.new("1", (9000, 9000)).save(tmp_path / "a.png")
    with pytest.raises(NsvqaError, match="more than 64,000,000 pixels"):
        open_picture(tmp_path / "a.png")


def test_a_folder_gives_its_pictures_only(tmp_path):
    for name in ("b.PNG", "a.jpeg", "._a.jpeg", "notes.txt"):
        (tmp_path / name).touch()
    assert [path.name for path in find_pictures([tmp_path, tmp_path / "b.PNG"])] == ["a.jpeg", "b.PNG"]


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}], ids=str)
def test_a_jpeg_needs_every_pixel_but_no_end_marker(tmp_path, options):
    open_picture(FIRST).save(file := tmp_path / "a.jpg", **options)
    whole, pixels = file.read_bytes(), open_picture(file).tobytes()
    for tail in (b"", bytes(40), *([] if options else [b"\0\0SEFH\xff\x01\xff\x42SEFT"])):
        file.write_bytes(whole[:-2] + tail)
        assert open_picture(file).tobytes() == pixels
    at_restarts = [at for at in range(len(whole) // 2, len(whole)) if whole[at : at + 2] == b"\xff\xd3"]
    for end in (len(whole) // 2, len(whole) - 30, *at_restarts):
        file.write_bytes(whole[:end])
        with pytest.raises(NsvqaError, match="cut off"):
            open_picture(file)
