"""`nsvqa calibrate`: fit a detector's score threshold and probabilities for each class."""

from pathlib import Path
from typing import Annotated

from typer import Option

from neuro_sym_vqa.backends.loaded_detector import LoadedDetector
from neuro_sym_vqa.cli import options
from neuro_sym_vqa.cli.outputs import check_format, check_outputs, inputs_of, record_output
from neuro_sym_vqa.cli.terminal import note, show_table
from neuro_sym_vqa.errors import NsvqaError
from neuro_sym_vqa.evaluation.class_calibration import MIN_EXAMPLES, calibration_yaml, fit_class_calibrations
from neuro_sym_vqa.pipeline import build_load_options
from neuro_sym_vqa.presentation.tables import Table, format_percent
from neuro_sym_vqa.storage.atomic_files import write_text


def calibrate(
    data: Annotated[
        Path, Option(metavar="ROOT", help="A data set of labelled pictures that the detector was not trained on.")
    ],
    detector: Annotated[str, Option(metavar="NAME[=PATH]", help="The detector to calibrate.")],
    out: Annotated[
        Path, Option(metavar="FILE", help="The YAML file to write. Use it as --detector NAME,calibration=FILE.")
    ],
    split: options.Split = None,
    vocabulary: options.VocabularyFile = None,
    limit: options.Limit = None,
    device: options.Device = "auto",
    overwrite: options.Overwrite = False,
) -> None:
    """Fit a detector's threshold and probabilities, for each class, to labelled pictures."""
    dataset = options.open_data(data, split, None, vocabulary)
    check_format(out, ".yaml")
    check_outputs([out], [vocabulary, *inputs_of(dataset, detector)], overwrite)
    detection = LoadedDetector(detector, build_load_options(dataset, None, device, None))
    if detection.rescoring:
        raise NsvqaError("The detector's own scores are calibrated. Leave out its threshold and calibration.")
    pairs = [(truth, scene) for _, truth, scene in detection.pair_with_ground_truth(limit)]
    class_names = sorted({thing.name for truth, _ in pairs for thing in truth.objects})
    fits = fit_class_calibrations(pairs, class_names)
    if not any(fit.calibration for fit in fits):
        raise NsvqaError(
            f"No class has {MIN_EXAMPLES} true objects and {MIN_EXAMPLES} detections with scores. Label more pictures."
        )
    write_text(out, calibration_yaml(fits))
    record_output(out)
    header = ["Class", "Objects", "Precision before", "Recall before", "Threshold", "Precision", "Recall"]
    rows = []
    for name, count, before, after, calibration in fits:
        threshold = f"{calibration.threshold:.2f}" if calibration else "too few"
        rows.append([name, f"{count:,}", *map(format_percent, before), threshold, *map(format_percent, after)])
    remark = "These are the pictures that it was fitted to, so expect a little less on others."
    show_table(Table(f"On {len(pairs):,} pictures", header, rows, note=remark))
    note(f"Wrote {out}. Use it as --detector {detector},calibration={out}")
