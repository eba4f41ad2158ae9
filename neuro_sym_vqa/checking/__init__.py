"""Checking rules, such as "every person wears a helmet", on pictures and video. Start at `rules`.

- `rules`: `Rules`, which parses rules once and gives each scene a `Verdict` for each.
- `rules_file`: the YAML file of rules, definitions and zones.
- `zones`: polygons that a rule can name.
- `clauses`: splitting a rule into parts, to say which of them fails.
- `picture_rules`: a table that gives each picture its own rule.
- `check`: one run of `nsvqa check` over a folder or a video.
- `findings`, `result_formats`, `failure_pictures`: that run's totals and events, its CSV and JUnit XML, and its report.
- `rule_scores`: how well the verdicts on a detector's boxes agree with those on the labels.
"""
