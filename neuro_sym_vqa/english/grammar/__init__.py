"""The grammar of English: weighted context-free rules, each with an action that builds its meaning.

How to read a rule
------------------

    #: What color is the leftmost rubber thing? = blue
    rule("head", "EST <head>", lambda direction, head: head.where(places.superlative(direction)))

The arguments are a category, a pattern, an action and an optional cost. This rule says that a superlative followed by
a <head> is itself a <head>. A pattern is over the lexer's symbols, not the words as typed:

    be              A symbol without a value. The lexer turns "is", "are" and "was" into `be`, and "which" into `that`.
    EST             A symbol in capitals carries a value. Here that is a direction, such as "left".
    <head>          A phrase of that category. Its value is what its own rule's action returned.
    (what|that)     A choice.
    [of]            An option.

The action gets one argument for each capital symbol and each <category> that matched, from left to right. An option
that is left out gives no argument, so a last one needs a default, and an earlier one needs a rule for each case. A rule
without an action passes on its first value. Actions call the functions of `semantics/`, and any of them may raise
`NotUnderstood` to reject the reading. No rule may be left-recursive.

A derivation costs the sum of its rules' costs, and the parser prefers the cheapest. A rule costs 0 by default, more if
its wording is rare, and less if it must beat a general rule. A tie goes to the earlier rule, so keep the order. A rule
in a loop binds the loop's variable as a default argument or with `partial`, since its action runs much later.

The `#:` lines above a rule are its examples, as `question = answer`. The tests check each answer, and that at least one
example can be derived with the rule. Examples that begin with "site:" are about tests/building_site.py, and those in
`named_objects.py` about tests/living_room.py. The rest are about a scene that has, from left to right, a large red
metal cube, a small blue rubber ball (the nearest), a large yellow metal cylinder, a small red rubber cube (half hidden
by the cylinder), another small blue rubber ball, and a small green rubber cube (the farthest).

The commonest symbols with values
---------------------------------

    N               A noun with its adjectives, as a `Noun`: "small red cubes"
    A               Adjectives without a noun, as a tuple of `Filter`: "small red"
    ATTR, ATTRS     An attribute's name, singular or plural: "colour", "sizes"
    NUM, ORD        A cardinal or an ordinal number: "three", "third"
    REL, DIRECTLY   A relation's name: "left of", "directly behind"
    SIDE, FROM      A side of the scene: "on the left", "from the left"
    EST, ER         A superlative or a comparative, as its direction: "leftmost", "larger"
    CLOSEST         "Closest to" or "farthest from", as "nearest" or "farthest"
    SHAPED          A word that some shapes fit, as those shapes: "curved"
    DIMENSION       An adjective of measure: "wide"
    MEASURE, UNIT   A measure's name ("width"), and whether "pixels" are square

The modules
-----------

Each lists its categories. Most also add rules for <question>, whose value is a `Term`. Read `nouns.py` first.

    registry.py             `rule`, and the grammar that it adds to
    nouns.py                Nouns with their adjectives and modifiers
    noun_phrases.py         Determiners, pronouns and lists
    modifiers.py            What can follow a noun: "left of the cube"
    conditions.py           What can follow a verb: "is red or blue"
    counts.py               "How many ...?"
    count_comparisons.py    "Are there more ... than ...?"
    yes_no.py               "Is ...?"
    attributes.py           "What colour is ...?"
    values.py               "Which colour occurs twice?"
    named_objects.py        Possessives, activities and settings
    quantities.py           Numbers, fractions and pixels
    statements.py           Statements, rules and captions
    utterances.py           Whole texts, and the complete `GRAMMAR` that the parser imports
"""
