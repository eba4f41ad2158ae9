"""The ways in which a probe is linked to a question."""

NEGATION, MIRROR, FALSE_PREMISE = "negation", "mirror", "false premise"
ANY, VALUE, PREMISE = "part: any", "part: value", "part: premise"
"""Of a count, whether there are any; of a query, whether it has the true value; and whether "the cup" is there."""
SIDES = "part: first", "part: second"
"""What a comparison compares."""
NONE = "none"
"""The stored answer to a question with a false premise."""
