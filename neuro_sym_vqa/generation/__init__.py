"""Question generation for any scene graph. Start with `questions`, which drives the rest.

    template ──template_filler──▶ parameter values ──surface_realizer──▶ English, with a program and its answer

- `questions`: the main loop, which balances the answers of each template.
- `templates`: `Template`, and the reader for template files in the format of CLEVR's generator.
- `builtin_templates`, `template_builder`, `builtin_wordings`: the templates that come with nsvqa.
- `template_filler`: the random search for parameter values that make a template well posed in a scene.
- `certain_facts`: the check that boxes and incomplete labels leave no doubt about an answer.
- `surface_realizer`, `labels`: the English for a filled template and for a label.
- `probes`: follow-up questions that test a model's consistency.
- `world`, `style`: a data set's attributes and statistics, and the hand-set constants of the search.
- `augmentation`: more training scenes from a few.
- `automatic_splits`, `dataset_copy`: holding out pictures of a data set, and copying one to hold new questions.
"""
