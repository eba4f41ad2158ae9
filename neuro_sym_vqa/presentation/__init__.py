"""Showing scenes, answers and comparisons to a person. Start at `report`, which puts most of the others together.

- `tables`: `Table`, the plain-text table that every output format renders.
- `main_tables`, `score_tables`: a comparison's tables.
- `summary`: a comparison in sentences.
- `report`: the HTML report, with its `charts` and its `gallery` of failures, each drawn from one of the `cards`.
- `spreadsheet`: a comparison as CSV.
- `notebook`: the HTML that a notebook displays for a scene, an answer or a comparison.
- `views`: scenes and answers as plain data, for JavaScript and the terminal.
- `drawings`: boxes and labels drawn on pictures.

`templates/` has the HTML pages. `static/` has their scripts and styles, some of which the workbench uses too.
"""
