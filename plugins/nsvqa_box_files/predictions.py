"""Detector `predictions`: scenes from the files that another detector wrote."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from neuro_sym_vqa import Dataset, LoadOptions, NsvqaError, SceneGraph, SceneObject, Vocabulary
from neuro_sym_vqa.toolkit.datasets import ByImage, distinct_names, picture_key
from neuro_sym_vqa.toolkit.english import as_words, class_names
from neuro_sym_vqa.toolkit.files import located, log
from neuro_sym_vqa.toolkit.scenes import MAX_OBJECTS, Frame, read_frame
from nsvqa_box_files import coco_results
from nsvqa_box_files.labelled_folder import Labels, picture_name_of
from nsvqa_box_files.voc_files import read_annotation
from nsvqa_box_files.yolo_files import NAME_LISTS, Classes, find_classes_file, read_classes, read_labels
from nsvqa_box_files.yolo_folder import YoloFolder

Entry = TypeVar("Entry")


class Predictions(Generic[Entry]):
    """`entries` has what is stored for each picture, and `labels_of` reads one. It gets None where there is none."""

    def __init__(
        self,
        options: LoadOptions,
        classes: Iterable[str],
        entries: Mapping[str, Entry],
        labels_of: Callable[[Entry | None, Path, Frame], Labels | None],
    ) -> None:
        self._source, self._data, self._labels_of = options.source, options.dataset, labels_of
        self._entries = ByImage(zip(distinct_names([*entries]), entries.values(), strict=True))
        self._numbered = {key.lstrip("0") or "0": key for key in entries if key.isdecimal()}
        self._owners: dict[str, Path] = {}
        with located(self._source):
            spelt, given = class_names(classes), options.vocabulary.senses.get("name", {})
        self._names = {label: given.get(as_words(name), name) for label, name in spelt.items()}
        if given and self._data and not any(as_words(name) in given for name in spelt.values()):
            raise NsvqaError(f"No class of {self._source} is one of the data set's. Check the path and the names.")
        self.vocabulary = Vocabulary.of_classes(self._names.values())

    @property
    def pictures(self) -> list[str]:
        """The names that its results are stored under."""
        return [*self._entries]

    def _key_of(self, image: Path) -> str | None:
        name = self._entries.name_for(image)
        # Ultralytics takes a numeric file name for the image id, without its zeros.
        return name if name in self._entries else self._numbered.get(image.stem.lstrip("0") or "0")

    def expect(self, images: Iterable[Path]) -> None:
        """Refuse predictions that are of other pictures altogether, since all of these would seem empty."""
        if self._entries and not any(map(self._key_of, images)):
            raise NsvqaError(
                f"{self._source} has nothing for any of these pictures: its first is for "
                f"{picture_key(next(iter(self._entries)))}. Check the path, and --split."
            )
        if isinstance(images, Collection) and len(images) > 1:
            used = {picture_key(key) for key in map(self._key_of, images) if key}
            if others := [key for key in map(picture_key, self._entries) if key not in used]:
                log.info("The predictions for %s other pictures, such as %s, are not used.", len(others), others[0])

    def detect(self, images: Sequence[Path]) -> list[SceneGraph | None]:
        return [*map(self._scene, images)]

    def _scene(self, image: Path) -> SceneGraph | None:
        key, frame = self._key_of(image), read_frame(image) or self._true_frame(image)
        if key and (other := self._owners.setdefault(picture_key(key), image)).resolve() != image.resolve():
            raise NsvqaError(
                f"The predictions for {key} could be of {other} or of {image}. Name one folder, or --split."
            )
        if not (frame and (labels := self._labels_of(self._entries[key] if key else None, image, frame))):
            return None
        likeliest = sorted(labels.boxes, key=lambda label: -(1 if label.score is None else label.score))[:MAX_OBJECTS]
        objects = (SceneObject(name=self._names[name], box=box, score=score) for name, box, score in likeliest)
        return SceneGraph.from_objects(image.name, objects, labels.size)

    def _true_frame(self, image: Path) -> Frame | None:
        """A data set may know the size of a picture that is absent."""
        truth = self._data and self._data.scenes.get(self._data.shown_name(image))
        return Frame(truth.image_size) if truth else None


def load_predictions(options: LoadOptions) -> Predictions:
    source = options.source
    if not (source and source.exists()):
        there = f"There is no {source}. " if source else ""
        raise NsvqaError(f"{there}Write predictions=PATH, with COCO results or a folder of YOLO or VOC files.")
    if source.is_file():
        return _from_coco(source, options)
    source = source / "labels" if (source / "labels").is_dir() else source
    files = [file for file in sorted(source.rglob("[!.]*")) if file.name not in NAME_LISTS and file.is_file()]
    xml, text = (
        {picture_name_of(own.relative_to(source)): own for own in files if own.suffix.lower() == end}
        for end in (".xml", ".txt")
    )
    if bool(xml) == bool(text):
        raise NsvqaError(f"{source} must hold either YOLO's .txt files or VOC's .xml files, one for each picture.")
    return _from_voc(xml, options) if xml else _from_yolo(text, _class_numbers(source, options), options)


def _from_yolo(files: Mapping[str, Path], classes: Classes, options: LoadOptions) -> Predictions:
    def labels_of(file: Path | None, image: Path, frame: Frame) -> Labels:
        """YOLO writes no file for a picture in which it found nothing."""
        return read_labels(file, classes, frame.size, are_predictions=True) if file else Labels(frame.size, [])

    return Predictions(options, classes.names.values(), files, labels_of)


def _from_voc(files: Mapping[str, Path], options: LoadOptions) -> Predictions:
    annotations = {name: read_annotation(file) for name, file in files.items()}
    used = sorted({label.name for annotation in annotations.values() for label in annotation.boxes})
    listed = _named_classes(options)
    classes = [*used, *(listed.names.values() if listed else ())]
    if not classes:
        raise NsvqaError(f"{options.source} has no objects, so its classes are unknown. Add ,names=FILE.")
    return Predictions(options, classes, annotations, lambda own, _, frame: own.on(frame) if own else None)


def _from_coco(path: Path, options: LoadOptions) -> Predictions:
    file, data = coco_results.read_results(path), options.dataset
    names_file = Path(options.settings.get("names", "")).expanduser()
    described = coco_results.read_results(names_file) if names_file.suffix == ".json" else file
    names = {category.id: str(category.name) for category in described.categories} or _category_names(file, options)
    by_id = {str(image.id): image.file_name for image in described.images} or _image_ids(data)
    entries = coco_results.by_picture(file.annotations, names, path)
    entries = {name: [] for name in by_id.values() if described.images} | {
        by_id.get(key, key): own for key, own in entries.items()
    }

    sized = {own.file_name: (own.width, own.height) for own in described.images if min(own.width, own.height) > 0}
    sizes = ByImage(zip(distinct_names([*sized]), sized.values(), strict=True))

    def labels_of(boxes: list | None, image: Path, frame: Frame) -> Labels | None:
        """Results leave out a picture without objects. But one that their list of pictures lacks was not seen."""
        if boxes is None and described.images:
            return None
        truth = data and data.scenes.get(data.shown_name(image))
        size = truth.image_size if truth else frame.size
        stated = sizes.get(sizes.name_for(image), size)
        return Labels(size if stated == frame.stored else stated, boxes or []).scaled_to(size)

    return Predictions(options, names.values(), entries, labels_of)


def _image_ids(data: Dataset | None) -> dict[str, str]:
    scenes = data.scenes.values() if data else ()
    return {str(scene.image_index): scene.image for scene in scenes if scene.image_index is not None}


def _category_names(file: coco_results.CocoFile, options: LoadOptions) -> dict[int, str]:
    """Return the name for each category id: a COCO data set's own, or else by the classes' places."""
    data, first = options.dataset, options.settings.get("first")
    if first not in (None, "0", "1"):
        raise NsvqaError(f"first must be 0 or 1, not {first!r}.")
    if data and not isinstance(data.folder, YoloFolder) and not first and "names" not in options.settings:
        own = (category for category in data.vocabulary.categories if str(category.id).isdecimal())
        if names := {int(category.id): category.label for category in own if category.label}:
            return names
    assert options.source
    numbered = _class_numbers(options.source.parent, options).names
    if min(numbered) > 0:  # They are ids, and no places.
        return dict(numbered)
    start = int(first) if first else coco_results.first_number(file.annotations, len(numbered), options.source)
    return {number + start: name for number, name in numbered.items()}


def _named_classes(options: LoadOptions) -> Classes | None:
    return read_classes(Path(file).expanduser()) if (file := options.settings.get("names")) else None


def _class_numbers(folder: Path, options: LoadOptions) -> Classes:
    """Return the names of YOLO's class numbers: those that the user named, those beside the files, or the data's."""
    data, beside = options.dataset, find_classes_file(folder)
    if own := _named_classes(options) or (read_classes(beside) if beside else None):
        return own
    if data and isinstance(data.folder, YoloFolder):
        return data.folder.numbered
    # Converters number a COCO file's classes in the order of their ids.
    categories = [own for own in (data.vocabulary.categories if data else ()) if own.label]
    if categories and all(isinstance(category.id, int) for category in categories):
        return Classes(dict(enumerate(category.label for category in sorted(categories))))
    raise NsvqaError(
        f"The classes in {options.source} are numbers. Add ,names=FILE, with data.yaml or a name on each line."
    )
