"""What the steps mean whose text in the query language depends on their arguments.

Each function takes the vocabulary, the step's arguments, and then its inputs as terms.
"""

from neuro_sym_vqa.logic.facts import POSITION, SIDES
from neuro_sym_vqa.logic.printer import quoted
from neuro_sym_vqa.logic.relations import is_direction
from neuro_sym_vqa.programs.terms import EVERYTHING, MANY, Term, attribute_of, words_in_brackets
from neuro_sym_vqa.scene.objects import NAME
from neuro_sym_vqa.scene.relations import REVERSED
from neuro_sym_vqa.scene.vocabulary import Vocabulary
from neuro_sym_vqa.scene.words import attributes_of, is_place

_HALVES = {"left": "x.x < {}", "right": "x.x > {}", "top": "x.y < {}", "bottom": "x.y > {}"}
_TOWARD = {"left": "-x.ground_x", "right": "x.ground_x", "front": "x.ground_y", "behind": "-x.ground_y"}
# Of two objects of one size, the one that looks larger is called the larger.
_BY_SIZE = {"large": "(-x.radius, -x.apparent_size)", "small": "(x.radius, x.apparent_size)"}
_SIZE = {"large": "extent({})", "small": "-extent({})"}


def keep(vocabulary: Vocabulary, attribute: str, value: str, among: Term) -> Term:
    if attribute == POSITION and attribute not in vocabulary.attributes:
        return _placed(value, among)
    if attribute in (NAME, vocabulary.noun) and f"({EVERYTHING})" in (f"{among}", among.source):
        named = Term(f"objects({quoted(value)})")
        return named.where(" and ".join(among.conditions)) if among.conditions else named
    return among.where(f"{attribute_of('x', attribute)} == {quoted(value)}")


def _placed(side: str, among: Term) -> Term:
    if side in SIDES:
        return among.where(_HALVES[side].format("picture.height / 2" if SIDES[side][0] else "picture.width / 2"))
    across, down = (
        among.where("abs(x.x / picture.width - 0.5) < 0.2"),
        among.where("abs(x.y / picture.height - 0.5) < 0.1"),
    )
    return Term(f"otherwise({across}, {down})")


def intersect(vocabulary: Vocabulary, first: Term, second: Term) -> Term:
    among, other = (second, first) if first.source == f"({EVERYTHING})" else (first, second)
    return among.where(other.has(among))


def difference(vocabulary: Vocabulary, first: Term, second: Term) -> Term:
    return first.where(f"not ({second.has(first)})")


def every(vocabulary: Vocabulary, among: Term, fitting: Term) -> Term:
    return Term(f"all({fitting.has(among)} for x in {among})")


def such_that(vocabulary: Vocabulary, wording: str, test: str, among: Term) -> Term:
    return among.where(test)


def paired(vocabulary: Vocabulary, wording: str, test: str, least: str, most: str, among: Term, anchors: Term) -> Term:
    """Those of which the test holds with `least` to `most` of the anchors."""
    number = f"count(y for y in {anchors} if {test})"
    if int(most) == MANY:
        return among.where(f"any({test} for y in {anchors})" if least == "1" else f"{number} >= {least}")
    return among.where(
        f"{number} == {most}" if least == most else f"{least} <= {number} <= {most}".removeprefix("0 <= ")
    )


def paired_with_all(vocabulary: Vocabulary, wording: str, test: str, among: Term, anchors: Term) -> Term:
    return among.where(f"all({test} for y in {anchors})")


def paired_most(vocabulary: Vocabulary, wording: str, test: str, extreme: str, among: Term, anchors: Term) -> Term:
    """Those of which the test holds with the most of the anchors, or with the fewest."""
    number = f"count(y for y in {anchors} if {test})"
    return among.where(f"{number} == {extreme}(({number} for x in {among}), default=0)")


def count_each(vocabulary: Vocabulary, wording: str, test: str, groups: Term, things: Term) -> Term:
    return Term(f"[count(x for x in {things} if {test}) for y in {groups}]")


def ranked(vocabulary: Vocabulary, wording: str, key: str, place: str, number: str, among: Term) -> Term:
    """`number` objects, from the one at `place` (1 is the first) in rising order of the key."""
    return _slice(f"sorted({among}, key=lambda x: {key})", place, number)


def measure(vocabulary: Vocabulary, wording: str, key: str, among: Term) -> Term:
    return Term(f"the([{key} for x in {among}])")


def unique(vocabulary: Vocabulary, among: Term) -> Term:
    """With partial labels, "the cup" is whichever cups there are."""
    return Term(f"some({among:each})") if vocabulary.partial_objects else Term(f"the({among:each})", is_object=True)


def _link(function: str, relation: str) -> str:
    said = quoted(relation.removeprefix(REVERSED))
    return f"{function}({{y}}, {said}, x)" if relation.startswith(REVERSED) else f"{function}(x, {said}, {{y}})"


def relate(vocabulary: Vocabulary, relation: str, *sets: Term) -> Term:
    """Where relations are partial, those of the given objects that have it in these very words come first."""
    among, anchors = sets[0] if sets[1:] else Term(EVERYTHING), sets[-1]
    if not (vocabulary.partial_relations and sets[1:]):
        return among.where(anchors.any(_link("related", relation)))
    function = "best_objects" if relation.startswith(REVERSED) else "best_subjects"
    return Term(f"{function}({among}, {quoted(relation.removeprefix(REVERSED))}, {anchors})")


def relate_all(vocabulary: Vocabulary, relation: str, anchors: Term) -> Term:
    """What is left of "the cups" is left of them all, but what is on "the shelves" is on one of them."""
    link = _link("related", relation)
    if not is_direction(relation):
        return Term(EVERYTHING).where(Term(f"some({anchors:each})").any(link))
    return (
        Term(EVERYTHING).where(anchors.any(link)).where(f"all({link.replace('{y}', 'y')} for y in {anchors} if y != x)")
    )


def same(vocabulary: Vocabulary, attributes: str, *sets: Term) -> Term:
    among, anchors = sets[0] if sets[1:] else Term(EVERYTHING), sets[-1]
    names = vocabulary.listed(attributes)
    if len(names) == 1:
        alike = f"{attribute_of('x', names[0])} == {attribute_of('{y}', names[0])}"
    else:
        alike = f"alike(x, {{y}}, {words_in_brackets(names)})"
    return among.where(anchors.any(f"x != {{y}} and {alike}"))


def query(vocabulary: Vocabulary, attribute: str, among: Term) -> Term:
    """The value that they all have. With partial labels, the one that most are said to have."""
    if among.is_object:
        return Term(attribute_of(among.text, attribute))
    if vocabulary.partial_objects:
        return Term(f"usual({among}, {quoted(attribute)})")
    return Term(f"the({{{attribute_of('x', attribute)} for x in {among}}})")


def equal(vocabulary: Vocabulary, attribute: str, first: Term, second: Term) -> Term:
    """An object may lack an attribute that is no part of its class. The question takes it that both have it."""
    may_lack = attribute not in vocabulary.class_attributes
    return Term(f"the([{first}]) == the([{second}])" if may_lack else f"{first} == {second}")


def exclude(vocabulary: Vocabulary, value: str, among: Term) -> Term:
    fitting, attribute = among.where(f"x.attribute == {quoted(value)}"), next(iter(attributes_of(value)), None)
    if attribute is None:
        return among.where(f"x.attribute != {quoted(value)}")
    return Term(f"without({among}, {fitting}, {quoted(attribute)})")


def verify(vocabulary: Vocabulary, value: str, fitting: Term, among: Term) -> Term:
    """ "Are the cups green?" With partial labels: some are, and none is said to be otherwise."""
    if not vocabulary.partial_objects:
        return Term(f"all({fitting.has(among)} for x in some({among:each}))")
    attributes = [name for part in value.split(" and ") for name in attributes_of(part)[:1]] if value else [NAME]
    return Term(f"some_and_none_otherwise({fitting}, some({among:each}), {words_in_brackets(attributes)})")


def query_scene(vocabulary: Vocabulary, attribute: str) -> Term:
    return Term(f"setting(picture[{quoted(attribute)}], objects({quoted(attribute)}), {quoted(attribute)})")


def verify_scene(vocabulary: Vocabulary, value: str) -> Term:
    """The picture's own attribute settles it. Without one, a place may be an object, and the weather the sky's."""
    said, attributes = quoted(value), [*attributes_of(value), *["place"] * is_place(value)]
    by_objects = f"any(objects({said}))"
    if "weather" in attributes:
        by_objects += f' or any(x.attribute == {said} for x in objects("sky"))'
    if value == "room":
        return Term(f"any(picture.room) or {by_objects}")
    if not (attribute := next((name for name in attributes if name in ("location", "weather", "place")), None)):
        return Term(f"picture.attribute == {said} or {by_objects}")
    if attribute == "place":
        return Term(f"picture.place == {said}" + f" or {by_objects}" * bool(vocabulary.names_of(value)))
    return Term(f"picture.{attribute} == {said} if picture.{attribute} else {by_objects}")


def extreme(vocabulary: Vocabulary, direction: str, place: str, number: str, among: Term) -> Term:
    """`number` objects, from the one at `place` (1 is the first) in the order of `direction`."""
    if direction == "middle":
        return _slice(f"most_central({among})", place, number)
    key = _BY_SIZE.get(direction) or " + ".join(_TOWARD[way] for way in direction.split())
    return _slice(
        f"sorted({among}, key=lambda x: {key}{', reverse=True' * (direction not in _BY_SIZE)})", place, number
    )


def _slice(in_order: str, place: str, number: str) -> Term:
    start = max(int(place) - 1, 0)
    return Term(f"{in_order}[{start or ''}:{start + max(int(number), 0)}]")


def extreme_size(vocabulary: Vocabulary, way: str, among: Term) -> Term:
    return among.where(f"{_SIZE[way].format('x')} == max(({_SIZE[way].format('y')} for y in {among}), default=0)")


def size_beyond(vocabulary: Vocabulary, way: str, anchors: Term) -> Term:
    others = f"max(({_SIZE[way].format('y')} for y in {anchors} if y != x), default=inf)"
    return Term(EVERYTHING).where(f"{_SIZE[way].format('x')} > {others}")


def region(vocabulary: Vocabulary, side: str, among: Term) -> Term:
    if side == "middle":
        return among.where("central(x)")
    return among.where(" and ".join(f"{_TOWARD[way]} > 0" for way in side.split()))


def _best(among: Term, number: str, cost: str, limit: float) -> Term:
    """Return the `number` objects of least cost; with "0", all whose cost is within the limit."""
    return Term(f"least({among}, {number}, lambda x: {cost})") if int(number) else among.where(f"{cost} <= {limit}")


def nearest(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    return Term(f"nearest({among}, {anchors}, {number})") if int(number) else among.where(anchors.any("near(x, {y})"))


def farthest(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    return Term(f"farthest({among}, {anchors}, {int(number) or 'inf'})")


def between(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    return _best(among, number, f"detour(x, {anchors})", 0) if int(number) else Term(f"between({among}, {anchors})")


def hidden_by(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    return _most_covered(among, number, f"hidden(x, {anchors})")


def hiding(vocabulary: Vocabulary, number: str, among: Term, anchors: Term) -> Term:
    return _most_covered(among, number, f"max((hides(x, y) for y in {anchors} if y != x), default=0)")


def _most_covered(among: Term, number: str, share: str) -> Term:
    if not int(number):
        return among.where(f"{share} >= 0.04")
    return Term(f"sorted({among.where(f'{share} > 0')}, key=lambda x: {share}, reverse=True)[:{number}]")


def directly(vocabulary: Vocabulary, relation: str, number: str, among: Term, anchors: Term) -> Term:
    """The nearest in that direction, where a step aside counts double. With "0", all that are in line."""
    axis = "ground_x" if relation in ("front", "behind") else "ground_y"
    cost = "ground_distance(x, y) + " * bool(int(number)) + f"abs(x.{axis} - y.{axis})"
    return _best(
        among, number, f"min(({cost} for y in {anchors} if related(x, {quoted(relation)}, y)), default=inf)", 1.2
    )


def absent(vocabulary: Vocabulary, attribute: str, values: str, among: Term) -> Term:
    offered = words_in_brackets(values.split("|" if "|" in values else None))
    return Term(f"the(value for value in {offered} if value not in values({among}, {quoted(attribute)}))")


def conjunction(vocabulary: Vocabulary, first: Term, second: Term) -> Term:
    return Term(f"all([{first}, {second}])" if _has_premise(second) else f"{first} and {second}")


def disjunction(vocabulary: Vocabulary, first: Term, second: Term) -> Term:
    return Term(f"any([{first}, {second}])" if _has_premise(second) else f"{first} or {second}")


def _has_premise(term: Term) -> bool:
    """`and` and `or` may skip their second operand, but a question's premise is checked in any case."""
    return any(
        f"{name}(" in term.text
        for name in ("the", "some", "exactly", "usual", "uniform", "choose", "shared", "in_common")
    )
