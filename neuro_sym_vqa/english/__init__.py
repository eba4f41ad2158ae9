"""The semantic parser, which turns an English question into a typed program.

Read `parser.py` first. A question passes through these modules in order:

- `prompts.py` removes the instructions from a prompt that was written for a language model.
- `lexer.py` turns text into tokens. It uses `word_splitter.py`, `spell_checker.py`, `disambiguation.py` to rank the
  senses of ambiguous words, and `lattice.py` to list the readings from the likeliest on.
- `tokens.py` joins each noun with its adjectives.
- `chart_parser.py` finds the cheapest derivations under the rules in `grammar/`.
- `semantics/` builds a derivation's meaning and compiles it to a program.
- `word_coverage.py` checks that the program uses every word that matters.

The words themselves are data. `dialect.py` gathers those of one vocabulary from `lexicon.py` and the `*_words.py`
modules, which are written in the notation of `patterns.py`. `answer_types.py` says what kind of answer a question
wants.
"""
