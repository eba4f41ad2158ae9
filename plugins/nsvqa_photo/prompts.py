"""The question that a model is asked about a fact. It follows from the steps, so all wordings of a fact share one."""

from typing import NamedTuple

from neuro_sym_vqa import Program, Step
from neuro_sym_vqa.toolkit.english import article, is_countable, is_plural, noun_of, nouns_for, plural, words
from neuro_sym_vqa.toolkit.programs import POSITION, Claim
from neuro_sym_vqa.toolkit.scenes import NAME

_MOST = {"left": "leftmost", "right": "rightmost", "front": "nearest", "behind": "farthest", "middle": "middle"}
_MOST |= {"large": "largest", "small": "smallest"}
_NOUNS = {"he": "man", "she": "woman"}
_ASKING = {"material": "what is the {} made of?", "activity": "what is the {} doing?", "age": "how old is the {}?"}
_ASKING |= {"pose": _ASKING["activity"], "gender": "is the {} male or female?"}
_DEEPEST = 3


class Phrase(NamedTuple):
    before: tuple[str, ...] = ()
    noun: str = ""
    after: tuple[str, ...] = ()

    def said(self, many: bool = False) -> str:
        noun = self.noun or "object"
        return " ".join([*self.before, plural(noun) if many and not is_plural(noun) else noun, *self.after])


def phrase_of(program: Program, step: Step, depth: int = 0) -> Phrase:
    so_far = Phrase() if step.source is None else phrase_of(program, program.steps[step.source], depth)
    if step.operation == "intersect":
        step = program.steps[step.inputs[1]]
    word = step.arguments[-1] if step.arguments else ""
    if step.function == "filter_name":
        wider = "" if noun_of(so_far.noun) in nouns_for(word) else so_far.noun
        return so_far._replace(noun=f"{_NOUNS.get(word, word)} {wider}".strip())
    if step.function == "filter_attribute" and not word.endswith("ing"):
        return so_far._replace(before=(word, *so_far.before))
    if step.operation == "extreme" and step.arguments[0] in _MOST:
        return so_far._replace(before=(_MOST[step.arguments[0]], *so_far.before))
    more = _predicate(program, step, depth) if depth < _DEEPEST else ""
    return so_far._replace(after=(*so_far.after, more)) if more else so_far


def _anchor(program: Program, step: Step, depth: int = 0) -> str:
    anchor = program.steps[step.inputs[-1]]
    own = phrase_of(program, anchor, depth + 1)
    return f"the {own.said()}" if anchor.operation in ("unique", "some") else _a(own.said(), own.noun)


def _a(said: str, noun: str) -> str:
    return f"{article(said)} {said}" if is_countable(noun) and not is_plural(noun) else said


def _predicate(program: Program, step: Step, depth: int = 0) -> str:
    word = step.arguments[-1] if step.arguments else ""
    if step.operation == "filter":
        return f"{'on' if word in ('left', 'right') else 'in'} the {word}" if step.arguments[0] == POSITION else word
    if step.operation == "exclude":
        return f"not {word}"
    if step.operation == "between":
        return f"between {_anchor(program, step, depth)}"
    if step.operation != "relate":
        return ""
    relation, anchor = word.removeprefix("reversed "), _anchor(program, step, depth)
    if relation == word:
        return f"{'with' if relation == 'have' else relation} {anchor}"
    return f"of {anchor}" if relation == "have" else f"that {anchor} is {'at' if relation == 'where' else relation}"


def _positive(step: Step) -> Step:
    return Step("filter", ("attribute", *step.arguments), step.inputs) if step.operation == "exclude" else step


def _subject(claim: Claim) -> Phrase:
    """What the step's objects are called. The one that a question is about keeps its name, whatever is said of it."""
    steps, place = claim.program.steps, claim.step.inputs[0]
    while claim.among.given and steps[place].operation not in ("some", "unique") and steps[place].inputs:
        place = steps[place].inputs[0]
    return phrase_of(claim.program, steps[place])


def whether(claim: Claim) -> str | None:
    """None for a condition on things of any name, or for one that models are no judge of."""
    program, step = claim.program, _positive(claim.step)
    if step.operation == "verify_scene":
        word = step.arguments[0]
        return f"is this {_a(word, word) if words().nouns.get(word, 0) > words().values.get(word, 0) else word}?"
    if step.operation == "same" or not (own := phrase_of(program, step)).noun:
        return None
    if not claim.among.given:
        return f"{'are' if is_plural(own.noun) else 'is'} there {_a(own.said(), own.noun)}?"
    subject, word = _subject(claim).said(), step.arguments[-1]
    if step.operation == "filter":
        return f"is the {subject} {_a(word, word) if step.arguments[0] == NAME else word}?"
    first, second = f"the {subject}", _anchor(program, step)
    if word.startswith("reversed "):
        word, first, second = word.removeprefix("reversed "), second, first
    return f"does {first} have {second}?" if word == "have" else f"is {first} {word} {second}?"


def how_many(claim: Claim) -> str:
    own = phrase_of(claim.program, _positive(claim.step))
    return f"how many {own._replace(after=()).said(many=True)} are {' '.join(own.after) or 'there'}?"


def what(claim: Claim, attribute: str) -> str | None:
    program, step = claim.program, claim.step
    if step.operation == "query_scene":
        return "how is the weather?" if step.arguments[0] == "weather" else f"what {step.arguments[0]} is this?"
    if not attribute:
        return None
    last, own = program.steps[step.inputs[0]], _subject(claim)
    if attribute != NAME:
        return _ASKING.get(attribute, f"what {attribute} is the {{}}?").replace("{}", own.said())
    kind = "who" if own.noun == "person" and not own.before else " ".join(["what", *own.before, own.noun]).strip()
    kind += " object" * bool(own.before and not own.noun)
    if last.operation == "relate" and (relation := last.arguments[0].removeprefix("reversed ")) != last.arguments[0]:
        anchor = _anchor(program, last)
        asking = {"where": f"where is {anchor}?", "have": f"{kind} does {anchor} have?"}
        return asking.get(relation) or f"{kind} is {anchor} {relation}?"
    if own.after:
        return f"{kind} is {' '.join(own.after)}?"
    return f"what kind of {own.noun or 'object'} is {' and '.join(own.before) or 'this'}?"
