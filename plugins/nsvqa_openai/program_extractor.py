"""Finding the program in a model's reply, among its thinking, its Markdown and its explanations."""

import re
from typing import NamedTuple

from neuro_sym_vqa.toolkit.programs import strip_thinking

_FENCED = re.compile(r"```(?:[\w+-]*[ \t\r]*\n|python )?(.*?)(```|\Z)", re.DOTALL)
_INLINE = re.compile(r"`([^`]+)`")
_FURTHER_EXAMPLES = re.compile(r"\n\W*Question:.*", re.DOTALL)
_REFUSAL = re.compile(r"(?:(?im:^\W*(?:program:\W*)?no[ _]program)|NO[ _]PROGRAM)\b[^\w\n]*(.*)")
_READS_THE_SCENE = re.compile(r"\bobjects ?\(|\bpicture(\.\w|\[)")
_LEAD_IN = re.compile(r"""^(?:[^()\[\]{}"`\n]*:\**|\w+ *=(?!=)|return\b)\s*""")
_STARTS_AS_CODE = re.compile(r"""(not\s+)*([\[({"']|\w+\(|picture[.\[]|-?[\d.]+ *[-+*/<>=!])""")
_OPERATOR = r"(?:\b(?:and|or|not|if|else|in)\b|[+/<>=%\\])"
_ENDS_OPEN = re.compile(rf"(?:{_OPERATOR}|\s[-*])$")
# A dash or a star starts an item of a Markdown list too, so it counts only before code.
_CONTINUES_CODE = re.compile(rf"{_OPERATOR}|!=|\.\w|[-*] *(?:\w+\(|[(\d]|picture\.)")
_STRING = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_MAX_REASON = 200  # characters


class Extracted(NamedTuple):
    """What a reply offers: programs, a refusal, or nothing because it was cut off."""

    programs: list[str]
    """Each distinct text that is meant as a program. Code that reads nothing of the scene is left out as a guess."""
    refusal: str | None = None
    """Why there is no program, if the model says so. It is empty if it gives no reason."""
    is_cut: bool = False
    """The reply ends before its program is known to have ended."""


def extract_programs(reply: str, was_cut: bool = False) -> Extracted:
    """Return what a reply offers: code in fences, or else on lines of its own, or else between backticks."""
    text, has_more_examples = _FURTHER_EXAMPLES.subn("", strip_thinking(reply))  # a small model invents more examples
    if refusal := _REFUSAL.search(text):
        return Extracted([], refusal[1].strip(" `*.\r")[:_MAX_REASON])
    fences = _FENCED.findall(text)
    # Half a program can be a valid one, as `count(...) > 1` is of `count(...) > 10`.
    if was_cut and not has_more_examples and not (fences and all(end for _, end in fences)):
        return Extracted([], is_cut=True)
    for candidates in ([_without_lead_in(code) for code, _ in fences], _bare_code(text), _INLINE.findall(text)):
        if programs := [code.strip().rstrip(".;") for code in candidates if _READS_THE_SCENE.search(code)]:
            return Extracted([*dict.fromkeys(programs)])
    return Extracted([])


def _without_lead_in(code: str) -> str:
    """Return the code without "Program:", "answer =" or the like. A comment is left to the program's reader."""
    code = code.strip()
    return code if code.startswith("#") else _LEAD_IN.sub("", code)


def _bare_code(text: str) -> list[str]:
    """Return each expression that starts a line or follows a colon, with the lines that continue it."""
    expressions: list[str] = []
    is_in_code = False
    for line in filter(None, map(str.strip, text.splitlines())):
        if is_in_code and (_is_unfinished(expressions[-1]) or _CONTINUES_CODE.match(line)):
            expressions[-1] = expressions[-1].removesuffix("\\") + f"\n{line}"
            continue
        code = _without_lead_in(line)
        code = code[1:-1] if _INLINE.fullmatch(code) else code
        is_in_code = bool(_STARTS_AS_CODE.match(code))
        if is_in_code:
            expressions.append(code)
    return expressions


def _is_unfinished(code: str) -> bool:
    """Return whether the code has an open bracket or ends in an operator."""
    bare = _STRING.sub('""', code)
    return sum(map(bare.count, "([{")) > sum(map(bare.count, ")]}")) or bool(_ENDS_OPEN.search(bare))
