"""From a question and a scene to an answer: premises, relaxations, guesses and calibration."""
