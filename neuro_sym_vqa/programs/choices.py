"""Multiple choice: splitting a question from its options, matching a reply to one, and writing a model's prompt."""

import re
from collections.abc import Sequence
from string import ascii_lowercase, ascii_uppercase

from neuro_sym_vqa.programs.question import Question
from neuro_sym_vqa.scene.words import as_words

_OPTION_MARK = re.compile(r"(?:^|(?<=\s))\(?([A-Z])[.):]\s+")
# A reply that is a letter, such as "(b)", or a letter and then text, such as "b. a coat".
_LETTERED_REPLY = re.compile(r"[\s*\"'(\[]*([a-z])(?:[\s*\"')\].:]*$|[*\"')\].:]+\s*(.*))", re.DOTALL)
_OPEN_INSTRUCTION = "Answer with a single word or a short phrase."
_CHOICE_INSTRUCTION = "Answer with the letter of one option."


def split_options(text: str) -> tuple[str, tuple[str, ...]]:
    """Return the question, and the options that follow it as in "A. a hat B. a coat". An option ends at its line's end.

    A text without at least two options, lettered in order from A, comes back whole, with none.
    """
    marks = [*_OPTION_MARK.finditer(text)]
    last_a = max((i for i, mark in enumerate(marks) if mark[1] == "A"), default=len(marks))
    marks = marks[last_a:]
    if len(marks) < 2 or "".join(mark[1] for mark in marks) != ascii_uppercase[: len(marks)]:
        return text, ()
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    passages = (text[mark.end() : end].strip() for mark, end in zip(marks, ends, strict=True))
    options = tuple(passage.partition("\n")[0].strip(" ,;") for passage in passages)
    stem = re.sub(r"\s*(options|choices):?\s*$", "", text[: marks[0].start()].strip(), flags=re.IGNORECASE)
    return (stem, options) if stem and all(options) else (text, ())


def comparable_text(text: str) -> str:
    """Return a text's words in lower case, without a leading article. A text without words is only stripped."""
    return re.sub("^(an?|the) ", "", as_words(text)) or text.strip()


def chosen_option(reply: str, choices: Sequence[str]) -> int | None:
    """Return the index of the option that a reply names by its letter, by its text, or by both, or else None.

    An empty option only keeps the letters of the later ones, and cannot be chosen.
    """
    reply = reply.strip().lower()
    option_words = [*map(comparable_text, choices)]
    if lettered := _LETTERED_REPLY.fullmatch(reply):
        letter, text = lettered.groups()
        index = ascii_lowercase.index(letter)
        if index < len(choices) and choices[index] and (not text or comparable_text(text) == option_words[index]):
            return index
    if not reply.strip("."):
        return next((index for index, choice in enumerate(choices) if reply and choice == reply), None)
    # An exact match comes first, since "-5" and "5" have the same words.
    exact_options = [choice.strip().lower().removesuffix(".") for choice in choices]
    if reply.removesuffix(".") in exact_options:
        return exact_options.index(reply.removesuffix("."))
    reply_words = comparable_text(reply)
    return option_words.index(reply_words) if option_words.count(reply_words) == 1 else None


def true_choice(answer: str, choices: Sequence[str]) -> str:
    """Return the option that a file's answer names, with its letter, as in "b. a coat". Any other answer is kept."""
    index = chosen_option(answer, choices)
    return answer if index is None else f"{ascii_lowercase[index]}. {choices[index].lower()}"


def build_prompt(question: Question, template: str | None) -> str:
    r"""Return a model's prompt: the question, its lettered options, and an instruction.

    The `template` either has "{question}" in it or follows the question. In it, the two characters \n stand for a new
    line. With None, the default instruction asks for a short answer or for a letter.
    """
    lettered = zip(ascii_uppercase, question.choices, strict=False)
    options = (f"{letter}. {choice}" for letter, choice in lettered if choice)
    body = "\n".join([question.text.strip(), *options])
    if template is None:
        template = _CHOICE_INSTRUCTION if question.choices else _OPEN_INSTRUCTION
    template = template.replace("\\n", "\n")
    return template.replace("{question}", body) if "{question}" in template else f"{body}\n{template}".strip()
