"""The detector `predictions`: scenes from another detector's stored output, as COCO results or YOLO or VOC files."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from neuro_sym_vqa import Dataset, LoadOptions, NsvqaError, SceneGraph, SceneObject, Vocabulary
from neuro_sym_vqa.toolkit.datasets import ByImage, distinct_names, picture_key
from neuro_sym_vqa.toolkit.english import as_words, class_names
from neuro_sym_vqa.toolkit.files import located, log
from neuro_sym_vqa.toolkit.scenes import MAX_OBJECTS, Frame, read_frame
from nsvqa_box_files import coco_results
from nsvqa_box_files.labelled_folder import Label, Labels, picture_name_of
from nsvqa_box_files.voc_files import Annotation, read_annotation
from nsvqa_box_files.yolo_files import NAME_LISTS, Classes, find_classes_file, read_classes, read_labels
from nsvqa_box_files.yolo_folder import YoloFolder

Entry = TypeVar("Entry")


class Predictions(Generic[Entry]):
    """A detector that looks each picture up in stored predictions.

    Args:
        options: The options that the detector is loaded with.
        classes: The class names, as the predictions spell them.
        entries: What is stored for each picture, by the picture's path or name.
        labels_of: Returns the boxes from an entry, the picture's path and its frame. The entry is None if nothing is
            stored for the picture. It returns None if the picture was never processed.
    """

    def __init__(
        self,
        options: LoadOptions,
        classes: Iterable[str],
        entries: Mapping[str, Entry],
        labels_of: Callable[[Entry | None, Path, Frame], Labels | None],
    ) -> None:
        self._source = options.source
        self._data = options.dataset
        self._labels_of = labels_of
        self._entries = ByImage(zip(distinct_names([*entries]), entries.values(), strict=True))
        self._numeric_keys = {key.lstrip("0") or "0": key for key in entries if key.isdecimal()}
        self._picture_by_key: dict[str, Path] = {}  # which picture first used each entry
        with located(self._source):
            names = class_names(classes)
        # A class that the data set also has takes the data set's spelling.
        known_names = options.vocabulary.senses.get("name", {})
        self._names = {label: known_names.get(as_words(name), name) for label, name in names.items()}
        if known_names and self._data and not any(as_words(name) in known_names for name in names.values()):
            raise NsvqaError(f"No class of {self._source} is one of the data set's. Check the path and the names.")
        self.vocabulary = Vocabulary.of_classes(self._names.values())

    @property
    def pictures(self) -> list[str]:
        """The picture names that the predictions are stored under."""
        return [*self._entries]

    def _key_of(self, image: Path) -> str | None:
        """Return the key of a picture's entry, or None if it has none."""
        name = self._entries.name_for(image)
        # Ultralytics takes a numeric file name for the image id, without its leading zeros.
        return name if name in self._entries else self._numeric_keys.get(image.stem.lstrip("0") or "0")

    def expect(self, images: Iterable[Path]) -> None:
        """Raise `NsvqaError` if none of the pictures has predictions, since they would all seem to be empty.

        Predictions for other pictures get a note.
        """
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
        """Return each picture's scene, or None if the picture was never processed or its size is unknown."""
        return [*map(self._scene, images)]

    def _scene(self, image: Path) -> SceneGraph | None:
        key = self._key_of(image)
        frame = read_frame(image) or self._frame_from_dataset(image)
        if key:
            first_user = self._picture_by_key.setdefault(picture_key(key), image)
            if first_user.resolve() != image.resolve():
                raise NsvqaError(
                    f"The predictions for {key} could be of {first_user} or of {image}. Name one folder, or --split."
                )
        if not frame:
            return None
        labels = self._labels_of(self._entries[key] if key else None, image, frame)
        if labels is None:
            return None
        by_score = sorted(labels.boxes, key=lambda label: -(1 if label.score is None else label.score))
        objects = (
            SceneObject(name=self._names[name], box=box, score=score) for name, box, score in by_score[:MAX_OBJECTS]
        )
        return SceneGraph.from_objects(image.name, objects, labels.size)

    def _frame_from_dataset(self, image: Path) -> Frame | None:
        """Return the frame of a missing picture, if the data set knows its size."""
        truth = self._data and self._data.scenes.get(self._data.shown_name(image))
        return Frame(truth.image_size) if truth else None


def load_predictions(options: LoadOptions) -> Predictions:
    """Load the predictions at `options.source`: a file of COCO results, or a folder of YOLO or VOC files."""
    source = options.source
    if not (source and source.exists()):
        cause = f"There is no {source}. " if source else ""
        raise NsvqaError(f"{cause}Write predictions=PATH, with COCO results or a folder of YOLO or VOC files.")
    if source.is_file():
        return _from_coco(source, options)
    source = source / "labels" if (source / "labels").is_dir() else source
    files = [file for file in sorted(source.rglob("[!.]*")) if file.name not in NAME_LISTS and file.is_file()]

    def files_by_picture(suffix: str) -> dict[str, Path]:
        return {picture_name_of(file.relative_to(source)): file for file in files if file.suffix.lower() == suffix}

    xml_files, text_files = files_by_picture(".xml"), files_by_picture(".txt")
    if bool(xml_files) == bool(text_files):
        raise NsvqaError(f"{source} must hold either YOLO's .txt files or VOC's .xml files, one for each picture.")
    if xml_files:
        return _from_voc(xml_files, options)
    return _from_yolo(text_files, _find_yolo_classes(source, options), options)


def _from_yolo(files: Mapping[str, Path], classes: Classes, options: LoadOptions) -> Predictions:
    def labels_of(file: Path | None, image: Path, frame: Frame) -> Labels:
        # YOLO writes no file for a picture in which it found nothing.
        return read_labels(file, classes, frame.size, are_predictions=True) if file else Labels(frame.size, [])

    return Predictions(options, classes.names.values(), files, labels_of)


def _from_voc(files: Mapping[str, Path], options: LoadOptions) -> Predictions:
    annotations = {name: read_annotation(file) for name, file in files.items()}
    used = sorted({label.name for annotation in annotations.values() for label in annotation.boxes})
    listed = _classes_from_settings(options)
    classes = [*used, *(listed.names.values() if listed else ())]
    if not classes:
        raise NsvqaError(f"{options.source} has no objects, so its classes are unknown. Add ,names=FILE.")

    def labels_of(annotation: Annotation | None, image: Path, frame: Frame) -> Labels | None:
        return annotation.upright_labels(frame) if annotation else None

    return Predictions(options, classes, annotations, labels_of)


def _from_coco(path: Path, options: LoadOptions) -> Predictions:
    data = options.dataset
    results = coco_results.read_results(path)
    names_file = Path(options.settings.get("names", "")).expanduser()
    # The lists of classes and pictures come from the COCO file that the user named, or else from the results.
    metadata = coco_results.read_results(names_file) if names_file.suffix == ".json" else results
    names = {category.id: str(category.name) for category in metadata.categories} or _category_names(results, options)
    names_by_id = {str(image.id): image.file_name for image in metadata.images} or _picture_names_by_id(data)
    entries: dict[str, list[Label]] = {name: [] for name in names_by_id.values()} if metadata.images else {}
    for key, boxes in coco_results.labels_by_picture(results.annotations, names, path).items():
        entries[names_by_id.get(key, key)] = boxes

    sizes_by_path = {
        image.file_name: (image.width, image.height) for image in metadata.images if min(image.width, image.height) > 0
    }
    stated_sizes = ByImage(zip(distinct_names([*sizes_by_path]), sizes_by_path.values(), strict=True))

    def labels_of(boxes: list[Label] | None, image: Path, frame: Frame) -> Labels | None:
        # Results leave out a picture without objects. But one that their list of pictures lacks was never processed.
        if boxes is None and metadata.images:
            return None
        truth = data and data.scenes.get(data.shown_name(image))
        size = truth.image_size if truth else frame.size
        stated_size = stated_sizes.get(stated_sizes.name_for(image), size)
        if stated_size == frame.stored:  # This is the picture's size before EXIF rotation, not that of a resized copy.
            stated_size = size
        return Labels(stated_size, boxes or []).scaled_to(size)

    return Predictions(options, names.values(), entries, labels_of)


def _picture_names_by_id(data: Dataset | None) -> dict[str, str]:
    """Return the data set's picture names by their COCO image ids."""
    scenes = data.scenes.values() if data else ()
    return {str(scene.image_index): scene.image for scene in scenes if scene.image_index is not None}


def _category_names(file: coco_results.CocoFile, options: LoadOptions) -> dict[int, str]:
    """Return the class of each category id: from a COCO data set's categories, or else from a list of classes."""
    data = options.dataset
    first = options.settings.get("first")
    if first not in (None, "0", "1"):
        raise NsvqaError(f"first must be 0 or 1, not {first!r}.")
    if data and not isinstance(data.folder, YoloFolder) and not first and "names" not in options.settings:
        numeric = (category for category in data.vocabulary.categories if str(category.id).isdecimal())
        if names := {int(category.id): category.label for category in numeric if category.label}:
            return names
    assert options.source
    numbered = _find_yolo_classes(options.source.parent, options).names
    if min(numbered) > 0:  # The numbers are already category ids, and not indices from 0.
        return dict(numbered)
    start = int(first) if first else coco_results.first_category_id(file.annotations, len(numbered), options.source)
    return {number + start: name for number, name in numbered.items()}


def _classes_from_settings(options: LoadOptions) -> Classes | None:
    """Return the classes in the file that the user gave as `names=FILE`, if any."""
    file = options.settings.get("names")
    return read_classes(Path(file).expanduser()) if file else None


def _find_yolo_classes(folder: Path, options: LoadOptions) -> Classes:
    """Return the classes for YOLO's numbers: from `names=FILE`, or a file in `folder`, or else the data set."""
    if classes := _classes_from_settings(options):
        return classes
    if classes_file := find_classes_file(folder):
        return read_classes(classes_file)
    data = options.dataset
    if data and isinstance(data.folder, YoloFolder):
        return data.folder.numbered_classes
    # Converters number a COCO file's classes in the order of their ids.
    categories = [category for category in data.vocabulary.categories if category.label] if data else []
    if categories and all(isinstance(category.id, int) for category in categories):
        return Classes(dict(enumerate(category.label for category in sorted(categories))))
    raise NsvqaError(
        f"The classes in {options.source} are numbers. Add ,names=FILE, with data.yaml or a name on each line."
    )
