"""`nsvqa calibrate`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from neuro_sym_vqa.backends.loaded_detector import Detection
from neuro_sym_vqa.cli import options as o
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, inputs_of, record_output
from neuro_sym_vqa.cli.terminal import note, show_table
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.evaluation.class_calibration import FEWEST, calibration_text, fit_classes
from neuro_sym_vqa.pipeline import load_options
from neuro_sym_vqa.presentation.tables import Table, percent
from neuro_sym_vqa.storage.atomic_files import write_text


def calibrate(
    data: Annotated[Path, Option(metavar="ROOT", help="Labelled pictures that the detector was not trained on.")],
    detector: Annotated[str, Option(metavar="NAME[=PATH]", help="The detector.")],
    out: Annotated[Path, Option(metavar="FILE", help="The YAML file to write.")],
    split: o.Split = None,
    vocabulary: o.VocabularyFile = None,
    limit: o.Limit = None,
    device: o.Device = "auto",
    overwrite: o.Overwrite = False,
) -> None:
    """Fit a detector's threshold and probabilities, for each class, to labelled pictures."""
    dataset = o.open_data(data, split, None, vocabulary)
    check_format(out, ".yaml")
    check_outputs([out], [vocabulary, *inputs_of(dataset, detector)], overwrite)
    detection = Detection(detector, load_options(dataset, None, device, None))
    if detection.rescoring:
        raise NsvqaError("The detector's own scores are calibrated. Leave out its threshold and calibration.")
    pairs = [(truth, scene) for _, truth, scene in detection.beside_the_truth(limit)]
    fits = fit_classes(pairs, sorted({thing.name for truth, _ in pairs for thing in truth.objects}))
    if not any(fit.calibration for fit in fits):
        raise NsvqaError(
            f"No class has {FEWEST} true objects and {FEWEST} detections with scores. Label more pictures."
        )
    write_text(out, calibration_text(fits))
    record_output(out)
    header = ["Class", "Objects", "Precision before", "Recall before", "Threshold", "Precision", "Recall"]
    rows = [
        [name, f"{count:,}", *map(percent, before), f"{own.threshold:.2f}" if own else "too few", *map(percent, after)]
        for name, count, before, after, own in fits
    ]
    remark = "These are the pictures that it was fitted to, so expect a little less on others."
    show_table(Table(f"On {len(pairs):,} pictures", header, rows, note=remark))
    note(f"Wrote {out}. Use it as --detector {detector},calibration={out}")
