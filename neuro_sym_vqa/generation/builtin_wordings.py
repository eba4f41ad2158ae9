"""The English wordings of the built-in templates, for each kind of question. The plainest come first.

Words in [brackets] are optional. `template_builder` fills in these fields:

    {a}, {b}      a noun phrase without its article: "cube that is left of the ball"
    {as}, {bs}    its plural: "cubes that are left of the ball"
    {nouns}       for a phrase with a clause, the plural without the clause: "cubes"
    {are}         for such a phrase, the clause as a predicate: "are left of the ball"
    {bare}        for a phrase without a clause, its plural: "red cubes"
    {x}           an attribute: "color"
    {v}, {u}      a value or a relation: "red", "left of"

A wording is skipped for a phrase that lacks one of its fields.
"""

COUNT_COMPARISONS = ("equal_integer", "greater_than", "less_than")

# The key is a kind of question. A key such as "query size" adds wordings for that attribute alone.
WORDINGS: dict[str, tuple[str, ...]] = {
    "count": (
        "How many {as} are there?",
        "How many {nouns} {are}?",
        "What number of {as} are there?",
        "What number of {nouns} {are}?",
        "What is the number of {as}?",
        "How many {as} can you see?",
        "How many {as} does the picture have?",
        "Count the {as}.",
    ),
    "exist": (
        "Is there a {a}?",
        "Are there [any] {as}?",
        "Is there any {a}?",
        "Are any {bare} visible?",
        "Can you see any {as}?",
        "Does the picture contain [any] {as}?",
        "In this scene, are there [any] {as}?",
    ),
    "query": (
        "What {x} is the {a}?",
        "What is the {x} of the {a}?",
        "The {a} is what {x}?",
        "The {a} has what {x}?",
        "There is a {a}; what {x} is it?",
        "There is a {a}; what is its {x}?",
        "Which {x} does the {a} have?",
        "Tell me the {x} of the {a}.",
        "Name the {x} of the {a}.",
        "Which {x} is the {a}?",
    ),
    "query size": ("How big is the {a}?", "There is a {a}; how big is it?"),
    "query material": ("What is the {a} made of?", "The {a} is made of what [material]?"),
    "equal": (
        "Is the {a} [of] the same {x} as the {b}?",
        "Does the {a} have the same {x} as the {b}?",
        "Do the {a} and the {b} have the same {x}?",
        "Are the {a} and the {b} the same {x}?",
        "Is the {x} of the {a} the same as the {b}?",
        "There is a {a}; does it have the same {x} as the {b}?",
        "There is a {a}; is it the same {x} as the {b}?",
        "Do the {a} and the {b} share a {x}?",
        "Does the {a} match the {b} in {x}?",
    ),
    "equal material": ("Is the {a} made of the same material as the {b}?",),
    "either": ("How many things are [either] {as} or {bs}?", "What number of objects are [either] {as} or {bs}?"),
    "any": ("Are any things [either] {as} or {bs}?", "Are there any objects that are [either] {as} or {bs}?"),
    "equal_integer": (
        "Are there the same number of {as} and {bs}?",
        "Are there an equal number of {as} and {bs}?",
        "Are there [exactly] as many {as} as {bs}?",
        "Is the number of {as} equal to the number of {bs}?",
        "Is the number of {as} the same as the number of {bs}?",
    ),
    "greater_than": (
        "Are there more {as} than {bs}?",
        "Is the number of {as} greater than the number of {bs}?",
        "Can you see more {as} than {bs}?",
        "Do the {as} outnumber the {bs}?",
    ),
    "less_than": (
        "Are there fewer {as} than {bs}?",
        "Is the number of {as} less than the number of {bs}?",
        "Can you see fewer {as} than {bs}?",
        "Is the number of {as} smaller than the number of {bs}?",
    ),
    "verify": (
        "Is the {a} {v}?",
        "Is the {x} of the {a} {v}?",
        "Does the {a} look {v}?",
        "In this picture, is the {a} {v}?",
    ),
    "choose": ("Is the {a} {v} or {u}?", "What {x} is the {a}, {v} or {u}?", "Does the {a} look {v} or {u}?"),
    "verify relation": (
        "Is the {a} {v} the {b}?",
        "In this picture, is the {a} {v} the {b}?",
        "Is the {a} [located] {v} the {b} in the image?",
    ),
    "choose relation": (
        "Is the {a} to the left or [to the] right of the {b}?",
        "Is the {a} to the right or [to the] left of the {b}?",
        "Is the {a} left or right of the {b}?",
    ),
    "subject": ("What is {v} the {a}?", "What [kind of] object is {v} the {a}?"),
    "object": ("What is the {a} {v}?", "What [kind of] object is the {a} {v}?"),
}

# These are added for objects that have names.
EVERYDAY_WORDINGS: dict[str, tuple[str, ...]] = {
    "count": (
        "How many {bare} are there?",
        "How many {bare} are in the picture?",
        "How many {bare} are [there] in this image?",
        "How many {nouns} in the picture {are}?",
        "How many {as} do you see?",
        "How many {bare} are visible?",
        "How many {as} does the photo show?",
        "Can you count the {as}?",
        "How many {bare} appear in the scene?",
    ),
    "exist": (
        "Is there a {a} in the picture?",
        "Do you see a {a}?",
        "Can you see a {a} in this photo?",
        "Does the image show a {a}?",
        "Are there any {as} in the image?",
        "Is there at least one {a}?",
        "Does this scene have a {a}?",
        "Are any {bare} present?",
    ),
    "query": (
        "What {x} is the {a} in the picture?",
        "What's the {x} of the {a}?",
        "In this image, what {x} is the {a}?",
        "What {x} does the {a} have?",
    ),
    "equal": ("Are the {a} and the {b} of the same {x}?", "Is the {x} of the {a} the same as that of the {b}?"),
    "greater_than": (
        "Does the picture have more {as} than {bs}?",
        "Do you see more {as} than {bs}?",
        "Is the number of {as} larger than the number of {bs}?",
    ),
    "less_than": (
        "Does the picture have fewer {as} than {bs}?",
        "Do you see fewer {as} than {bs}?",
    ),
    "equal_integer": ("Do you see as many {as} as {bs}?", "Does the picture have the same number of {as} and {bs}?"),
    "either": (
        "How many {as} or {bs} are there?",
        "How many {as} and {bs} are there in total?",
        "How many {as} and {bs} are there [altogether]?",
        "What is the total number of {as} and {bs}?",
    ),
}

# Wordings that start like this sound stilted, so they are dropped for objects that have names.
CLEVR_ONLY_OPENINGS = ("What number of", "Is there any", "How many {as} are there", "How many things are")

# These ask for an object's name.
NAME_WORDINGS = (
    "What is the {a}?",
    "What kind of object is the {a}?",
    "What is the {a} called?",
    "Name the {a}.",
    "What type of thing is the {a}?",
)
