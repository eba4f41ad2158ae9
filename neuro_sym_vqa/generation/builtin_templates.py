"""The built-in templates: each kind of question, crossed with each way of selecting objects.

A template's position in its set is the `family` of its questions, so the order here is part of the seeded output.
"""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace

from neuro_sym_vqa.generation.builtin_wordings import COUNT_COMPARISONS
from neuro_sym_vqa.generation.style import style_of
from neuro_sym_vqa.generation.template_builder import (
    Link,
    Selector,
    TemplateBuilder,
    ask_about,
    ask_about_two,
    ask_what,
    ask_whether,
    both,
    related_to,
    unrelated,
    with_same,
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
from neuro_sym_vqa.generation.world import allows_generic_noun, columns_of, stated_relations
from neuro_sym_vqa.scene.objects import ATTRIBUTES
from neuro_sym_vqa.scene.vocabulary import CLEVR, Vocabulary

_ONE_HOP = related_to(unrelated)
_TWO_HOPS = related_to(_ONE_HOP)
_THREE_HOPS = related_to(_TWO_HOPS)
_TWO_RELATIONS = both(Link(unrelated), Link(unrelated))


def _ask_each(
    columns: tuple[str, ...], selectors: Iterable[Selector], goals: Iterable[str]
) -> Iterator[TemplateRecord]:
    """Yield a template for each goal of each selector."""
    for select, goal in itertools.product(selectors, goals):
        yield ask_about(TemplateBuilder(columns), select, goal)


def _ask_pair(
    columns: tuple[str, ...], pair: tuple[Selector, Selector], goals: Iterable[str]
) -> Iterator[TemplateRecord]:
    """Yield a template about the two selectors for each goal."""
    for goal in goals:
        yield ask_about_two(TemplateBuilder(columns), pair, goal)


def _clevr_templates(_: Vocabulary) -> Iterator[TemplateRecord]:
    """Yield templates with the forms of CLEVR's own questions."""
    goals = ("count", "exist", *ATTRIBUTES)
    yield from _ask_each(ATTRIBUTES, (unrelated, _ONE_HOP, _TWO_HOPS, _THREE_HOPS, _TWO_RELATIONS), goals)
    for attribute in ATTRIBUTES:
        yield from _ask_each(ATTRIBUTES, [with_same(attribute)], [goal for goal in goals if goal != attribute])
    yield from _ask_pair(ATTRIBUTES, (unrelated, unrelated), ("either", *COUNT_COMPARISONS, *ATTRIBUTES))
    yield from _ask_pair(ATTRIBUTES, (unrelated, _ONE_HOP), ("either", *ATTRIBUTES))
    yield from _ask_pair(ATTRIBUTES, (_ONE_HOP, unrelated), ("either", *COUNT_COMPARISONS))
    yield from _ask_pair(ATTRIBUTES, (_ONE_HOP, _ONE_HOP), ("either", *COUNT_COMPARISONS, *ATTRIBUTES))


def _composed_templates(_: Vocabulary) -> Iterator[TemplateRecord]:
    """Yield templates that have "the same X as" where CLEVR's have only a spatial relation.

    The seven such forms that the CLOSURE benchmark tests are left out.
    """
    for shift in range(len(ATTRIBUTES)):
        attribute, *others = ATTRIBUTES[shift:] + ATTRIBUTES[:shift]
        same = with_same(attribute)
        same_as_related = with_same(attribute, _ONE_HOP)
        related_to_same = related_to(same)
        yield from _ask_each(ATTRIBUTES, (same_as_related, related_to_same), ("count", *others))

        long_chains = (
            with_same(others[0], same),
            with_same(attribute, _TWO_HOPS),
            related_to(same_as_related),
            related_to(related_to_same),
        )
        yield from _ask_each(ATTRIBUTES, long_chains, ("count", "exist", others[1]))

        same_link, relation_link = Link(unrelated, attribute), Link(unrelated)
        both_orders = both(same_link, relation_link), both(relation_link, same_link)
        yield from _ask_each(ATTRIBUTES, both_orders, ("count", "exist"))
        yield from _ask_each(ATTRIBUTES, [both(same_link, Link(unrelated, others[0]))], others[1:])
        yield from _ask_each(ATTRIBUTES, [both(Link(_ONE_HOP), same_link)], others)

        short_pairs = [(same, unrelated), (unrelated, same), (same, _ONE_HOP), (_ONE_HOP, same)]
        for pair, comparison in zip(short_pairs, itertools.cycle(COUNT_COMPARISONS)):
            yield from _ask_pair(ATTRIBUTES, pair, ("any", comparison))
        long_pairs = [
            (same_as_related, unrelated),
            (unrelated, same_as_related),
            (related_to_same, unrelated),
            (same_as_related, _ONE_HOP),
            (same, _TWO_HOPS),
            (_TWO_HOPS, same),
            (same, same),
        ]
        for pair, compared_attribute in zip(long_pairs, itertools.cycle(others)):
            yield from _ask_pair(ATTRIBUTES, pair, ("either", compared_attribute))


def _everyday_templates(vocabulary: Vocabulary) -> Iterator[TemplateRecord]:
    """Yield templates for any vocabulary. They are shorter than CLEVR's, as people's questions are."""
    columns = columns_of(vocabulary)
    *attributes, noun = columns
    for attribute, operation in itertools.product((*attributes, RELATION), ("verify", "choose")):
        yield ask_whether(TemplateBuilder(columns), operation, attribute)
    if vocabulary.partial_relations:
        # Such labels list all that a man is holding, but not everyone who is holding something.
        yield ask_what(TemplateBuilder(columns), CONVERSE)
    elif stated_relations(vocabulary.relations):
        yield ask_what(TemplateBuilder(columns), STATED)
        yield ask_what(TemplateBuilder(columns), CONVERSE)
    for attribute in attributes:
        yield from _ask_each(columns, (unrelated, _ONE_HOP), [attribute])
        yield from _ask_pair(columns, (unrelated, unrelated), [attribute])
    if vocabulary.partial_objects:
        return  # If some objects may be unlabelled, no count and no absence is certain.
    selectors = (unrelated, _ONE_HOP, _TWO_HOPS, _TWO_RELATIONS, *map(with_same, attributes))
    yield from _ask_each(columns, selectors, ("count", "exist"))
    yield from _ask_pair(columns, (unrelated, unrelated), ("either", *COUNT_COMPARISONS))
    yield from _ask_each(columns, [_TWO_HOPS], attributes[:1])
    if allows_generic_noun(vocabulary):
        # Without attributes, only a relation can pick out the object whose name is asked for.
        yield from _ask_each(columns, (unrelated, _ONE_HOP) if attributes else (_ONE_HOP,), [noun])


_TEMPLATE_SETS = {"clevr": _clevr_templates, "composed": _composed_templates, "everyday": _everyday_templates}


def builtin_templates(vocabulary: Vocabulary = CLEVR, name: str = "builtin") -> list[Template]:
    """Return the templates that the name "builtin" or "composed" stands for in the vocabulary's style."""
    template_set = style_of(vocabulary).templates[name]
    records = _TEMPLATE_SETS[template_set](vocabulary)
    return [replace(compile_template(record, vocabulary), is_builtin=True) for record in records]


def load_templates(names: Iterable[str], vocabulary: Vocabulary) -> list[Template]:
    """Return the templates of all the names, each of which is "builtin", "composed", a folder or a file."""
    builtin_names = style_of(vocabulary).templates
    templates = []
    for name in names:
        templates += builtin_templates(vocabulary, name) if name in builtin_names else read_templates(name, vocabulary)
    return templates
