"""A check's results for other programs: CSV, and JUnit XML."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from neuro_sym_vqa.checking.findings import Record, Tally, in_words
from neuro_sym_vqa.runtime.progress import plain

CSV_COLUMNS = ("image", "time", "rule", "verdict", "probability", "since", "why", "warning")
VERDICTS = {True: "holds", False: "fails", None: "unknown"}


def csv_row(record: Record) -> Record:
    return record | {"verdict": VERDICTS[record["holds"]], "why": "" if record["holds"] else in_words(record)}


def junit_xml(tallies: Mapping[str, Tally], source: str, damage: str | None) -> bytes:
    """Return a suite for each rule. A picture is a case, and so is each of a video's events. Unknown is an error."""
    suites = Element("testsuites", name="nsvqa check")
    for rule, tally in tallies.items():
        passed = tally.passed or [source] * tally.passes  # a video is one case if it has no event
        cases: list[tuple[str, str | None, Record]] = [(image, None, {}) for image in passed]
        for event in tally.events:
            when = "" if event.start is None else f", {event.start:.2f} to {event.end:.2f} s"
            cases.append((event.first["image"] + when, "failure", event.first))
        cases += [(record["image"], "error", record) for record in tally.unknown]
        cases += [(source, "error", {"reason": damage})] if damage else []
        counts = {f"{kind}s": str(sum(own == kind for _, own, _ in cases)) for kind in ("failure", "error")}
        suite = SubElement(suites, "testsuite", counts, name=plain(rule), tests=str(len(cases)))
        for name, kind, record in cases:
            case = SubElement(suite, "testcase", classname=plain(rule), name=plain(name))
            if kind:
                SubElement(case, kind, message=plain(in_words(record)))
    indent(suites)
    return bytes(tostring(suites, "utf-8", xml_declaration=True))
