"""The kinds of probe. A probe is a question that is derived from another, to test whether answers are consistent."""

NEGATION = "negation"
MIRROR = "mirror"
FALSE_PREMISE = "false premise"

ANY = "part: any"
"""For a count, asks whether there are any."""
VALUE = "part: value"
"""For a query, asks whether the object has the true value."""
PREMISE = "part: premise"
"""Asks whether an object that the question takes for granted, such as "the cup", is there."""
SIDES = "part: first", "part: second"
"""For a comparison, these ask for each of the two things that it compares."""

NONE = "none"
"""The stored answer to a question with a false premise."""
