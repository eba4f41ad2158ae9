"""Extracting the question from a prompt that was written for a language model."""

import re

_TAG = re.compile(
    r"</?(image|img)[ _]?\d*>|<\|[a-z_]+\|>|\b(question|user|q)\s*:|\b((short )?answer|assistant|a)\s*:\s*$", re.I
)
_SENTENCE = re.compile(r"[^.?!\n]+[.?!\n]*")
_FORMAT_INSTRUCTION = re.compile(
    r"\W*(please |just |only )*(\w+ (closely|carefully) and )?"
    r"(answer|reply|respond|say|output|give|provide|keep|use|return|write|be|think|do not|don't|no|your)\b"
    r".*\b(answer|reply|response|words?|phrase|sentence|number|digits?|yes|brief|briefly|concise|concisely|short"
    r"|step|explain|explanation|directly)\b",
    re.I,
)


def extract_question(prompt: str) -> str:
    """Return the prompt without its tags, and without the sentences that only say what form the reply should take.

    "<image> Is there a cat? Answer with a single word." leaves "Is there a cat?". If every sentence is such an
    instruction, all are kept.
    """
    text = _TAG.sub("\n", prompt)
    sentences = [sentence for sentence in _SENTENCE.findall(text) if sentence.strip()]
    kept = [sentence for sentence in sentences if "?" in sentence or not _FORMAT_INSTRUCTION.match(sentence)]
    return "".join(kept) if 0 < len(kept) < len(sentences) else text
