"""Our own templates: each kind of question, crossed with each way of picking out objects."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from neuro_sym_vqa.generation.builtin_wordings import COMPARISONS as COMPARE
from neuro_sym_vqa.generation.style import style_of
from neuro_sym_vqa.generation.template_builder import (
    Draft,
    Link,
    Picker,
    ask_about,
    ask_about_two,
    ask_what,
    ask_whether,
    both,
    plain,
    related,
    sharing,
)
from neuro_sym_vqa.generation.templates import (
    CONVERSE,
    RELATION,
    STATED,
    Template,
    TemplateRecord,
    compile_template,
    read_templates,
)
from neuro_sym_vqa.generation.world import columns_of, has_things, stated_relations
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_NEAR = related(plain)


def _like_clevrs(_: Vocabulary) -> Iterator[TemplateRecord]:
    hops: list[Picker] = [plain, _NEAR, related(_NEAR), related(related(_NEAR))]
    pickers = [("", pick) for pick in (*hops, both(Link(plain), Link(plain)))]
    for shared, pick in pickers + [(attribute, sharing(attribute)) for attribute in ATTRIBUTES]:
        yield from (
            ask_about(Draft(ATTRIBUTES), pick, goal) for goal in ("count", "exist", *ATTRIBUTES) if goal != shared
        )
    for a, b in itertools.product((0, 1), repeat=2):
        goals = ["either", *(COMPARE if (a, b) != (0, 1) else ()), *(ATTRIBUTES if (a, b) != (1, 0) else ())]
        yield from (ask_about_two(Draft(ATTRIBUTES), (hops[a], hops[b]), goal) for goal in goals)


def _composed(_: Vocabulary) -> Iterator[TemplateRecord]:
    """A shared attribute wherever CLEVR has only a direction, except in the seven ways that CLOSURE tests."""
    for shared, *others in (ATTRIBUTES[k:] + ATTRIBUTES[:k] for k in range(len(ATTRIBUTES))):
        same, after, before = sharing(shared), sharing(shared, _NEAR), related(sharing(shared))
        asked, compared = itertools.cycle(others), itertools.cycle(COMPARE)
        for pick in (after, before):
            yield from (ask_about(Draft(ATTRIBUTES), pick, goal) for goal in ("count", *others))
        for pick in (sharing(others[0], same), sharing(shared, related(_NEAR)), related(after), related(before)):
            yield from (ask_about(Draft(ATTRIBUTES), pick, goal) for goal in ("count", "exist", others[1]))
        links = Link(plain, shared), Link(plain)
        for pick in (both(*links), both(*links[::-1])):
            yield from (ask_about(Draft(ATTRIBUTES), pick, goal) for goal in ("count", "exist"))
        yield from (ask_about(Draft(ATTRIBUTES), both(links[0], Link(plain, others[0])), goal) for goal in others[1:])
        yield from (ask_about(Draft(ATTRIBUTES), both(Link(_NEAR), links[0]), goal) for goal in others)
        for pair in ((same, plain), (plain, same), (same, _NEAR), (_NEAR, same)):
            yield from (ask_about_two(Draft(ATTRIBUTES), pair, goal) for goal in ("any", next(compared)))
        far = [(after, plain), (plain, after), (before, plain), (after, _NEAR), (same, related(_NEAR))]
        for pair in (*far, (related(_NEAR), same), (same, same)):
            yield from (ask_about_two(Draft(ATTRIBUTES), pair, goal) for goal in ("either", next(asked)))


def _everyday(vocabulary: Vocabulary) -> Iterator[TemplateRecord]:
    """Shorter than CLEVR's, as people's are. Partial labels settle no count and no absence."""
    *attributes, noun = columns = columns_of(vocabulary)
    for attribute, way in itertools.product((*attributes, RELATION), ("verify", "choose")):
        yield ask_whether(Draft(columns), way, attribute)
    if vocabulary.partial_relations:  # They name all that a man is holding, but not all who are holding something.
        yield ask_what(Draft(columns), CONVERSE)
    elif stated_relations(vocabulary.relations):
        yield from (ask_what(Draft(columns), kind) for kind in (STATED, CONVERSE))
    for attribute in attributes:
        yield from (ask_about(Draft(columns), pick, attribute) for pick in (plain, _NEAR))
        yield ask_about_two(Draft(columns), (plain, plain), attribute)
    if vocabulary.partial_objects:
        return
    far = [related(_NEAR), both(Link(plain), Link(plain))]
    for pick, goal in itertools.product((plain, _NEAR, *far, *map(sharing, attributes)), ("count", "exist")):
        yield ask_about(Draft(columns), pick, goal)
    yield from (ask_about_two(Draft(columns), (plain, plain), goal) for goal in ("either", *COMPARE))
    yield from (ask_about(Draft(columns), far[0], attribute) for attribute in attributes[:1])
    for pick in ((plain, _NEAR) if attributes else (_NEAR,)) if has_things(vocabulary) else ():
        yield ask_about(Draft(columns), pick, noun)


_RECORDS = {"clevr": _like_clevrs, "composed": _composed, "everyday": _everyday}


def builtin_templates(vocabulary: Vocabulary = CLEVR, name: str = "builtin") -> list[Template]:
    records = _RECORDS[style_of(vocabulary).templates[name]](vocabulary)
    return [replace(compile_template(record, vocabulary), is_ours=True) for record in records]


def named_templates(names: Iterable[str], vocabulary: Vocabulary) -> list[Template]:
    """The templates of each name, which is "builtin", "composed", a folder or a file."""
    ours = style_of(vocabulary).templates
    return [
        template
        for name in names
        for template in (builtin_templates(vocabulary, name) if name in ours else read_templates(name, vocabulary))
    ]
