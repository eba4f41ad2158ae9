"""Questions, answers, typed programs, the English parser and the executor."""
