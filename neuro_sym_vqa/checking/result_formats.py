"""The results of `nsvqa check` for other programs: CSV rows, and JUnit XML."""

from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from neuro_sym_vqa.checking.findings import Record, Tally, describe_failure
from neuro_sym_vqa.runtime.progress import escape_unprintable

CSV_COLUMNS = ("image", "time", "rule", "verdict", "probability", "since", "why", "warning")
VERDICTS = {True: "holds", False: "fails", None: "unknown"}


class _TestCase(NamedTuple):
    """A JUnit test case. Its `problem` is "failure" or "error", or None if it passes."""

    name: str
    problem: str | None = None
    message: str = ""


def csv_row(record: Record) -> Record:
    """Return a record with the two further fields that the CSV has, `verdict` and `why`."""
    why = "" if record["holds"] else describe_failure(record)
    return record | {"verdict": VERDICTS[record["holds"]], "why": why}


def junit_xml(tallies: Mapping[str, Tally], source: str, damage: str | None) -> bytes:
    """Return JUnit XML with a test suite for each rule.

    Each picture is a test case, and so is each event of a video. An unknown verdict is an error, and so is `damage`,
    which says why a video could not be read to its end.
    """
    suites = Element("testsuites", name="nsvqa check")
    for rule, tally in tallies.items():
        cases = _test_cases(tally, source, damage)
        counts = {
            f"{problem}s": str(sum(case.problem == problem for case in cases)) for problem in ("failure", "error")
        }
        suite = SubElement(suites, "testsuite", counts, name=escape_unprintable(rule), tests=str(len(cases)))
        for case in cases:
            element = SubElement(
                suite, "testcase", classname=escape_unprintable(rule), name=escape_unprintable(case.name)
            )
            if case.problem:
                SubElement(element, case.problem, message=escape_unprintable(case.message))
    indent(suites)
    return bytes(tostring(suites, "utf-8", xml_declaration=True))


def _test_cases(tally: Tally, source: str, damage: str | None) -> list[_TestCase]:
    cases = [_TestCase(image) for image in tally.passed]
    if tally.passes and not cases:  # A video that passes is one test case.
        cases.append(_TestCase(source))
    for event in tally.events:
        times = "" if event.start is None else f", {event.start:.2f} to {event.end:.2f} s"
        cases.append(_TestCase(event.first["image"] + times, "failure", describe_failure(event.first)))
    cases += [_TestCase(record["image"], "error", describe_failure(record)) for record in tally.unknown]
    if damage:
        cases.append(_TestCase(source, "error", damage))
    return cases
