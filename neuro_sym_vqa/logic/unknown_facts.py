"""The message that says which unknown fact kept a scene from giving an answer."""

from collections.abc import Mapping

from neuro_sym_vqa.logic.scene_table import SceneTable
from neuro_sym_vqa.logic.table import RELATION
from neuro_sym_vqa.scene.inflection import article
from neuro_sym_vqa.scene.objects import ANY_ATTRIBUTE, NAME


def explain_unknown_facts(unknown_facts: Mapping[str, int], table: SceneTable) -> str:
    """Return the reason for having no answer, from the first entry of `RunState.unknown_facts`."""
    if not unknown_facts and table.crowd_mask is None:
        return "the program has no value on this scene"
    things, crowds = table.scene.objects, table.scene.crowds
    fact, row = next(iter(unknown_facts.items()), ("", len(things)))
    if row >= len(things) + len(crowds):
        return "the labels are incomplete, so there may be other objects"
    if row >= len(things):
        return f"it depends on a crowd ({crowds[row - len(things)].name}), whose members are not counted or placed"
    attribute, _, word = fact.partition("=")
    if attribute == RELATION:
        return f'the scene does not say which things are "{word}" which'
    if row < 0:
        return f"the {attribute} of the picture is not stated"
    thing = things[row]
    attribute = thing.unknown[0] if attribute == ANY_ATTRIBUTE and thing.unknown else attribute
    if attribute == NAME and table.vocabulary.free_text and not table.vocabulary.can_name(word):
        return f'"{word}" is not among the names that an object can be given'
    if attribute == NAME:
        return f'a box that is labelled "{thing.name}" does not say whether it is {article(word)} {word}'
    if attribute == ANY_ATTRIBUTE and table.vocabulary.attributes != (NAME,):
        return f"the scene does not say whether the {thing.name} is {word}"
    if attribute == ANY_ATTRIBUTE:
        return f'the scenes state no attributes, so "{word}" is unknown'
    cause = "was left undefined" if attribute in thing.unknown else "is not stated"
    return f"the {attribute.replace('_', ' ')} of one {thing.name} {cause}, and the answer may depend on it"
