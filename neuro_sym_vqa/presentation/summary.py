"""A comparison in sentences: who won, the caveats and remarks, and where the results came from."""

from pathlib import Path

from neuro_sym_vqa.datasets.folder import UNSPLIT, Metric
from neuro_sym_vqa.evaluation.cases import Outcome
from neuro_sym_vqa.evaluation.comparison import Comparison
from neuro_sym_vqa.evaluation.results import NO_DETECTOR, Result
from neuro_sym_vqa.evaluation.weaknesses import compared_skills
from neuro_sym_vqa.scene.graph import summarize_warnings

_COMMON_PROVENANCE = ("data", "split", "questions", "command", "version")  # These are the same for every side.


def summary_paragraph(comparison: Comparison) -> str:
    """Return a paragraph on what was compared and who won, with every caveat that must be quoted with the scores."""
    first = comparison.runs[0]
    sentences = [f"{_describe_data(first)}, {_describe_ranking(comparison)}."]
    if first.circular:
        sentences.append(
            f"Their options were rotated, in {sum(first.circular.copy_counts):,} copies: "
            "a question counts once, and is right only if all of its copies are."
        )
    if "limit" in first.provenance:
        sentences.append(f"This is not the whole set, since only {first.provenance['limit']} were read.")
    if first.metric.caveat:
        sentences.append(first.metric.caveat)
    sentences += dict.fromkeys(caveat for run in comparison.runs for caveat in run.caveats)
    for run, name in zip(comparison.runs, comparison.names, strict=True):
        if run.missing:
            problem = "questions lack a reply to a copy" if run.circular else "of its replies are missing"
            sentences.append(f"The score of {name} is incomplete: {run.missing:,} {problem}, and count as wrong.")
    return " ".join(sentences)


def _count_of(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _describe_data(run: Result) -> str:
    """Return a phrase such as "On 320 questions about 16 pictures of CLEVR_v1.0 (split val)"."""
    data_name, split = run.provenance["data"], run.provenance["split"]
    if data_name == str(run.data.root):
        data_name = Path(data_name).resolve().name
    pictures = _count_of(len({case.image for case in run.cases}), "picture")
    phrase = f"On {_count_of(run.questions, 'question')} about {pictures} of {data_name}"
    return phrase if split == UNSPLIT else f"{phrase} (split {split})"


def _describe_ranking(comparison: Comparison) -> str:
    """Return a clause that gives the scores, and says whether the best side wins, only leads, or ties."""
    runs, names = comparison.runs, comparison.names
    best, *rest = sorted(range(len(runs)), key=lambda side: -runs[side].accuracy)
    best_score = f"{runs[best].accuracy:.1%}"
    if runs[best].metric.name != Metric().name:
        best_score += f" {runs[best].metric.name}"
    if not rest:
        low, high = runs[best].overall.interval
        return f"{names[best]} scores {best_score} (95% interval {100 * low:.1f} to {100 * high:.1f})"
    tied = [side for side in (best, *rest) if runs[side].accuracy == runs[best].accuracy]
    lower_scores = ", ".join(f"{runs[side].accuracy:.1%} for {names[side]}" for side in rest if side not in tied)
    scores = f"{best_score} against {lower_scores}" if lower_scores else best_score
    if len(tied) > 1:
        return f"{', '.join(names[side] for side in tied[:-1])} and {names[tied[-1]]} tie: {scores}"
    # It wins only if it beats every other side, and so these tests need no correction for their number.
    if not all(comparison.differences[min(best, side), max(best, side)].is_significant for side in rest):
        return f"{names[best]} leads, within chance: {scores}"
    is_unfair = runs[best].caveats or any(runs[side].missing for side in rest)
    return f"{names[best]} {'leads' if is_unfair else 'wins'}: {scores}"


def outcome_summary(run: Result) -> str:
    """Return how many answers had each outcome, such as "18 right, 2 wrong, 0 unanswered"."""
    return ", ".join(
        f"{count:,} {outcome.replace('_', ' ')}"
        for outcome, count in run.outcome_counts.items()
        if count or outcome is not Outcome.PARTLY_RIGHT
    )


def comparison_remarks(comparison: Comparison) -> list[str]:
    """Return the notes that go with the tables, such as which questions were left out and the detectors' warnings."""
    runs = comparison.runs
    first = runs[0]
    sides = [*zip(runs, comparison.names, strict=True)]
    lines = [f"({name}) {run.remark}" for run, name in sides if run.remark]
    if skill_count := len(compared_skills(first.groups)):
        lines += [
            f"({name}) Of {skill_count:,} skills and objects compared, none is weaker than the rest beyond chance."
            for run, name in sides
            if run.causes and not run.weakest
        ]
    total = first.questions + sum(first.left_out.values())
    for reason, count in first.left_out.items():
        lines.append(f"Left out {count:,} of {total:,} questions: {reason.removesuffix('.')}.")
    run_by_detector = {run.detector: run for run in runs}
    for detector, run in run_by_detector.items():
        scenes = {case.image: scene for case, scene in zip(run.cases, run.scenes, strict=True)}
        lines += [f"({comparison.detector_names[detector]}) {line}" for line in summarize_warnings(scenes.values())]
    unlabelled = sum(case.truth is None for case in first.cases)
    if unlabelled and any(run.detector != NO_DETECTOR for run in runs):
        lines.append(
            f"{unlabelled:,} questions have no true scene, so perception cannot be told from reasoning or luck."
        )
    return lines


def provenance_lines(comparison: Comparison) -> list[str]:
    """Return a line each for the data, the split, the questions, the command, the version and all sides' weights."""
    provenance = comparison.runs[0].provenance
    lines = [f"{key.capitalize()}: {provenance[key]}" for key in _COMMON_PROVENANCE]
    weights = dict.fromkeys(part for run in comparison.runs for part in run.provenance["weights"].split("; "))
    return [*lines, f"Weights: {'; '.join(weights)}"]
