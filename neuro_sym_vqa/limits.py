"""The largest inputs that nsvqa accepts. The figure in brackets is CLEVR's own size, for comparison."""

MAX_OBJECTS = 1000
"""The most objects that a scene may have. A CLEVR scene has at most 10."""
MAX_WORDS = 200  # words in a question (43)
MAX_PROMPT = 100_000  # characters in a question for a language model, to which MAX_WORDS does not apply
MAX_STEPS = 400  # steps in a program (25)
MAX_PROGRAM = 4000  # characters in a program's text (500)
MAX_DEPTH = 60  # depth of a program's syntax tree (25)
MAX_NODES = 10_000  # nodes in a program's syntax tree, once its definitions are inlined (100)
MAX_JOIN = 4_000_000  # combinations of objects that one `for` iterates over (100)
MAX_PIXELS = 64_000_000  # pixels in a picture (153,600)
