"""The rule-based reasoner: from a question's text and a scene to an answer, with its confidence, or else a guess.

An answer's `value` is always the program's value on the scene as it stands. Everything that goes beyond that, such as
dropping a failed premise, gives only a `guess`. Read `interpreter` first: it calls most of the others.

Answering:
    interpreter: Parse a question, run its program, and attach a confidence.
    ambiguity, references: Detect a question with several readings, or a "the cup" that fits several objects.
    suggestions: Offer other wordings for a question that was not understood.
    conversation: Rewrite a follow-up question so that it stands alone.

Confidence:
    calibration, calibration_bins: Scale a probability by the measured accuracy of that kind of answer.

Guessing when a premise fails:
    premises: Drop the count in "the five cups".
    relaxation: With complete labels, try other readings of the scene or of a description.
    premise_guesses: With partial labels, drop one condition, or fall back on the commonest answer.

Guessing on photographs:
    photo_guesses: Gather the evidence, and turn it into a guess and a confidence.
    relaxed_samples: Samples of the scene in which the question's premises hold.
    guess_model, priors: A log-linear model of the answer, and the counts and weights that it uses.
"""
