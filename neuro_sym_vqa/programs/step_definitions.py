"""The meanings of the operations whose text in the query language depends on their arguments or on the vocabulary.

Each public function takes the vocabulary, the step's arguments (all strings), and then its inputs as terms. It returns
a term for the step's result. These names recur:

- `among`: the objects to choose from, each of which is `x` in the text.
- `anchors`: the objects that they are compared with, each of which is `y`.
- `test` and `key`: query text about `x` and `y`. `wording` is the same in English, and is only for descriptions.
- `number`: how many objects to pick. Where no order is implied, "0" picks all that fit.
- `rank`: where in an order to start picking. The first is "1".
"""

from neuro_sym_vqa.logic.facts import POSITION, SIDES
from neuro_sym_vqa.logic.printer import string_literal
from neuro_sym_vqa.logic.relations import is_direction
from neuro_sym_vqa.programs.terms import EVERYTHING, NO_UPPER_LIMIT, Term, attribute_access, list_literal
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import attributes_of, is_place

_HALVES = {"left": "x.x < {}", "right": "x.x > {}", "top": "x.y < {}", "bottom": "x.y > {}"}
_TOWARD = {"left": "-x.ground_x", "right": "x.ground_x", "front": "x.ground_y", "behind": "-x.ground_y"}
# Of two objects of one size, the one that appears larger is called the larger.
_SIZE_SORT_KEYS = {"large": "(-x.radius, -x.apparent_size)", "small": "(x.radius, x.apparent_size)"}
_EXTENT = {"large": "extent({})", "small": "-extent({})"}
_MIN_HIDDEN_FRACTION = 0.04
_MAX_SIDEWAYS_OFFSET = 1.2  # in units on the ground, for an object to be "directly" behind another
_FUNCTIONS_WITH_PREMISES = ("the", "some", "exactly", "modal_value", "uniform", "choose", "shared", "in_common")


def filter_by(vocabulary: Vocabulary, attribute: str, value: str, among: Term) -> Term:
    """Select the objects that have a value of an attribute."""
    if attribute == POSITION and attribute not in vocabulary.attributes:
        return _filter_by_position(value, among)
    if attribute in (NAME, vocabulary.noun) and f"({EVERYTHING})" in (f"{among}", among.source):
        named = Term(f"objects({string_literal(value)})")
        return named.where(" and ".join(among.conditions)) if among.conditions else named
    return among.where(f"{attribute_access('x', attribute)} == {string_literal(value)}")


def _filter_by_position(side: str, among: Term) -> Term:
    """Select the objects in one half of the picture, or else in its middle column, or failing that its middle row."""
    if side in SIDES:
        axis, _ = SIDES[side]
        return among.where(_HALVES[side].format("picture.height / 2" if axis else "picture.width / 2"))
    middle_column = among.where("abs(x.x / picture.width - 0.5) < 0.2")
    middle_row = among.where("abs(x.y / picture.height - 0.5) < 0.1")
    return Term(f"otherwise({middle_column}, {middle_row})")


def intersect(vocabulary: Vocabulary, first: Term, second: Term) -> Term:
    """Select the objects that are in both lists."""
    among, other = (second, first) if first.source == f"({EVERYTHING})" else (first, second)
    return among.where(other.membership_test(among))


def difference(vocabulary: Vocabulary, first: Term, second: Term) -> Term:
    """Select the objects of the first list that are not in the second."""
    return first.where(f"not ({second.membership_test(first)})")


def all_among(vocabulary: Vocabulary, among: Term, fitting: Term) -> Term:
    """Test that every object of `among` is in `fitting`."""
    return Term(f"all({fitting.membership_test(among)} for x in {among})")


def such_that(vocabulary: Vocabulary, wording: str, test: str, among: Term) -> Term:
    """Select the objects that pass a test."""
    return among.where(test)


def paired(vocabulary: Vocabulary, wording: str, test: str, least: str, most: str, among: Term, anchors: Term) -> Term:
    """Select the objects that pass the test with `least` to `most` of the anchors."""
    count = f"count(y for y in {anchors} if {test})"
    if int(most) == NO_UPPER_LIMIT:
        return among.where(f"any({test} for y in {anchors})" if least == "1" else f"{count} >= {least}")
    if least == most:
        return among.where(f"{count} == {most}")
    return among.where(f"{count} <= {most}" if least == "0" else f"{least} <= {count} <= {most}")


def paired_with_all(vocabulary: Vocabulary, wording: str, test: str, among: Term, anchors: Term) -> Term:
    """Select the objects that pass the test with every anchor."""
    return among.where(f"all({test} for y in {anchors})")


def paired_most(vocabulary: Vocabulary, wording: str, test: str, extreme: str, among: Term, anchors: Term) -> Term:
    """Select the objects that pass the test with the most anchors, or with the fewest if `extreme` is "min"."""
    number = f"count(y for y in {anchors} if {test})"
    return among.where(f"{number} == {extreme}(({number} for x in {among}), default=0)")


def count_each(vocabulary: Vocabulary, wording: str, test: str, groups: Term, things: Term) -> Term:
    """Count, for each of the groups, the things that pass the test with it."""
    return Term(f"[count(x for x in {things} if {test}) for y in {groups}]")


def ranked(vocabulary: Vocabulary, wording: str, key: str, rank: str, number: str, among: Term) -> Term:
    """Select `number` objects, starting at `rank`, in ascending order of the key."""
    return _slice(f"sorted({among}, key=lambda x: {key})", rank, number)


def measure(vocabulary: Vocabulary, wording: str, key: str, among: Term) -> Term:
    """Give the key's value for the only object."""
    return Term(f"the([{key} for x in {among}])")


def unique(vocabulary: Vocabulary, among: Term) -> Term:
    """Give the only object. With partial labels, "the cup" is whichever cups there are, and there must be some."""
    return Term(f"some({among:each})") if vocabulary.partial_objects else Term(f"the({among:each})", is_object=True)


def _relation_test(function: str, relation: str) -> str:
    """Return the call of `function` that tests a relation between `x` and `{y}`, which may be reversed."""
    word = string_literal(relation.removeprefix(REVERSED))
    return f"{function}({{y}}, {word}, x)" if relation.startswith(REVERSED) else f"{function}(x, {word}, {{y}})"


def _candidates_and_anchors(sets: tuple[Term, ...]) -> tuple[Term, Term]:
    """Return the two inputs of a step whose first may be left out, and is then the whole scene."""
    return (sets[0] if len(sets) > 1 else Term(EVERYTHING)), sets[-1]


def relate(vocabulary: Vocabulary, relation: str, *sets: Term) -> Term:
    """Select the objects that have a relation to some anchor.

    Where relations are partial and candidates are given, any that have it in these very words are preferred.
    """
    among, anchors = _candidates_and_anchors(sets)
    if not (vocabulary.partial_relations and len(sets) > 1):
        return among.where(anchors.any_satisfies(_relation_test("related", relation)))
    function = "best_objects" if relation.startswith(REVERSED) else "best_subjects"
    return Term(f"{function}({among}, {string_literal(relation.removeprefix(REVERSED))}, {anchors})")


def relate_all(vocabulary: Vocabulary, relation: str, anchors: Term) -> Term:
    """Select the objects that have a relation to a group.

    What is left of "the cups" is left of them all, but what is on "the shelves" is on one of them.
    """
    link = _relation_test("related", relation)
    if not is_direction(relation):
        return Term(EVERYTHING).where(Term(f"some({anchors:each})").any_satisfies(link))
    with_all_others = f"all({link.replace('{y}', 'y')} for y in {anchors} if y != x)"
    return Term(EVERYTHING).where(anchors.any_satisfies(link)).where(with_all_others)


def same(vocabulary: Vocabulary, attributes: str, *sets: Term) -> Term:
    """Select the objects that match some anchor, other than themselves, in all the attributes."""
    among, anchors = _candidates_and_anchors(sets)
    names = vocabulary.listed(attributes)
    if len(names) == 1:
        alike = f"{attribute_access('x', names[0])} == {attribute_access('{y}', names[0])}"
    else:
        alike = f"alike(x, {{y}}, {list_literal(names)})"
    return among.where(anchors.any_satisfies(f"x != {{y}} and {alike}"))


def query(vocabulary: Vocabulary, attribute: str, among: Term) -> Term:
    """Give the value that all the objects have. With partial labels, give the commonest."""
    if among.is_object:
        return Term(attribute_access(among.text, attribute))
    if vocabulary.partial_objects:
        return Term(f"modal_value({among}, {string_literal(attribute)})")
    return Term(f"the({{{attribute_access('x', attribute)} for x in {among}}})")


def equal(vocabulary: Vocabulary, attribute: str, first: Term, second: Term) -> Term:
    """Compare two values. If an object may lack the attribute, it is a premise that both have it."""
    may_lack = attribute not in vocabulary.class_attributes
    return Term(f"the([{first}]) == the([{second}])" if may_lack else f"{first} == {second}")


def exclude(vocabulary: Vocabulary, value: str, among: Term) -> Term:
    """Select the objects without a value. Any that are labelled with a rival value are preferred."""
    attribute = next(iter(attributes_of(value)), None)
    if attribute is None:
        return among.where(f"x.attribute != {string_literal(value)}")
    fitting = among.where(f"x.attribute == {string_literal(value)}")
    return Term(f"without({among}, {fitting}, {string_literal(attribute)})")


def verify(vocabulary: Vocabulary, value: str, fitting: Term, among: Term) -> Term:
    """Test that all the objects fit. With partial labels, test that some do, and that none is labelled otherwise."""
    if not vocabulary.partial_objects:
        return Term(f"all({fitting.membership_test(among)} for x in some({among:each}))")
    attributes = [name for part in value.split(" and ") for name in attributes_of(part)[:1]] if value else [NAME]
    return Term(f"some_and_none_otherwise({fitting}, some({among:each}), {list_literal(attributes)})")


def query_scene(vocabulary: Vocabulary, attribute: str) -> Term:
    """Give an attribute of the whole scene, such as its place or its weather."""
    name = string_literal(attribute)
    return Term(f"setting(picture[{name}], objects({name}), {name})")


def verify_scene(vocabulary: Vocabulary, value: str) -> Term:
    """Test a value of the whole scene, as in "Is it cloudy?".

    The picture's own attribute decides it. Without one, a place may be an object, and the weather may be the sky's.
    """
    word = string_literal(value)
    attributes = [*attributes_of(value), "place"] if is_place(value) else [*attributes_of(value)]
    by_objects = f"any(objects({word}))"
    if "weather" in attributes:
        by_objects += f' or any(x.attribute == {word} for x in objects("sky"))'
    if value == "room":
        return Term(f"any(picture.room) or {by_objects}")
    attribute = next((name for name in attributes if name in ("location", "weather", "place")), None)
    if not attribute:
        return Term(f"picture.attribute == {word} or {by_objects}")
    if attribute == "place":
        by_label = f"picture.place == {word}"
        return Term(f"{by_label} or {by_objects}" if vocabulary.names_of(value) else by_label)
    return Term(f"picture.{attribute} == {word} if picture.{attribute} else {by_objects}")


def extreme(vocabulary: Vocabulary, direction: str, rank: str, number: str, among: Term) -> Term:
    """Select `number` objects, starting at `rank`, in the order of a direction, of size, or of centrality."""
    if direction == "middle":
        return _slice(f"most_central({among})", rank, number)
    if direction in _SIZE_SORT_KEYS:
        return _slice(f"sorted({among}, key=lambda x: {_SIZE_SORT_KEYS[direction]})", rank, number)
    key = " + ".join(_TOWARD[side] for side in direction.split())
    return _slice(f"sorted({among}, key=lambda x: {key}, reverse=True)", rank, number)


def _slice(in_order: str, rank: str, number: str) -> Term:
    """Return `number` items of a sorted list, starting at `rank`."""
    start = max(int(rank) - 1, 0)
    return Term(f"{in_order}[{start or ''}:{start + max(int(number), 0)}]")


def extreme_size(vocabulary: Vocabulary, direction: str, among: Term) -> Term:
    """Select the largest or the smallest objects, with all that tie."""
    return among.where(
        f"{_EXTENT[direction].format('x')} == max(({_EXTENT[direction].format('y')} for y in {among}), default=0)"
    )


def size_beyond(vocabulary: Vocabulary, direction: str, anchors: Term) -> Term:
    """Select the objects that are larger, or smaller, than every other anchor."""
    others = f"max(({_EXTENT[direction].format('y')} for y in {anchors} if y != x), default=inf)"
    return Term(EVERYTHING).where(f"{_EXTENT[direction].format('x')} > {others}")


def region(vocabulary: Vocabulary, side: str, among: Term) -> Term:
    """Select the objects toward one side or corner of the ground, or in the middle."""
    if side == "middle":
        return among.where("central(x)")
    return among.where(" and ".join(f"{_TOWARD[direction]} > 0" for direction in side.split()))


def _cheapest(among: Term, number: str, cost: str, limit: float) -> Term:
    """Select the `number` objects of least cost, or with "0" all whose cost is within the limit."""
    return Term(f"least({among}, {number}, lambda x: {cost})") if int(number) else among.where(f"{cost} <= {limit}")


def nearest(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    """Select the objects nearest to an anchor, or with "0" all that are near one."""
    return (
        Term(f"nearest({among}, {anchors}, {number})")
        if int(number)
        else among.where(anchors.any_satisfies("near(x, {y})"))
    )


def farthest(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    """Select the objects farthest from their nearest anchor, or with "0" all of them in that order."""
    return Term(f"farthest({among}, {anchors}, {int(number) or 'inf'})")


def between(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    """Select the objects that lie most nearly between two anchors, or with "0" all that lie between."""
    return _cheapest(among, number, f"detour(x, {anchors})", 0) if int(number) else Term(f"between({among}, {anchors})")


def hidden_by(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    """Select the objects that the anchors hide most, or with "0" all that they hide."""
    return _most_covered(among, number, f"hidden(x, {anchors})")


def hiding(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    """Select the objects that hide most of an anchor, or with "0" all that hide one."""
    return _most_covered(among, number, f"max((hides(x, y) for y in {anchors} if y != x), default=0)")


def _most_covered(among: Term, number: str, fraction: str) -> Term:
    """Select the `number` objects with the greatest `fraction`, or with "0" all for which it is noticeable."""
    if not int(number):
        return among.where(f"{fraction} >= {_MIN_HIDDEN_FRACTION}")
    covered = among.where(f"{fraction} > 0")
    return Term(f"sorted({covered}, key=lambda x: {fraction}, reverse=True)[:{number}]")


def directly(vocabulary: Vocabulary, relation: str, number: str, among: Term, anchors: Term) -> Term:
    """Select the nearest objects in a direction, counting a sideways offset twice, or with "0" all that are in line."""
    axis = "ground_x" if relation in ("front", "behind") else "ground_y"
    sideways = f"abs(x.{axis} - y.{axis})"
    distance = f"ground_distance(x, y) + {sideways}" if int(number) else sideways
    cost = f"min(({distance} for y in {anchors} if related(x, {string_literal(relation)}, y)), default=inf)"
    return _cheapest(among, number, cost, _MAX_SIDEWAYS_OFFSET)


def absent(vocabulary: Vocabulary, attribute: str, values: str, among: Term) -> Term:
    """Give the one of the offered values that none of the objects has."""
    offered = list_literal(values.split("|" if "|" in values else None))
    return Term(f"the(value for value in {offered} if value not in values({among}, {string_literal(attribute)}))")


def conjunction(vocabulary: Vocabulary, first: Term, second: Term) -> Term:
    """Test that both hold."""
    return Term(f"all([{first}, {second}])" if _has_premise(second) else f"{first} and {second}")


def disjunction(vocabulary: Vocabulary, first: Term, second: Term) -> Term:
    """Test that either holds."""
    return Term(f"any([{first}, {second}])" if _has_premise(second) else f"{first} or {second}")


def _has_premise(term: Term) -> bool:
    """Return whether a term has a premise. That must be checked, but `and` and `or` may skip their second operand."""
    return any(f"{name}(" in term.text for name in _FUNCTIONS_WITH_PREMISES)
