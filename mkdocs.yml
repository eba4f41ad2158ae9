site_name: nsvqa
site_description: Answer questions about pictures by reasoning over the objects in them
site_dir: build/manual

theme:
  name: readthedocs
  highlightjs: false
extra_css: [tables.css]

markdown_extensions:
  - pymdownx.superfences

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - How-to guides:
      - how-to/ask-about-photographs.md
      - how-to/search-a-folder.md
      - how-to/check-rules.md
      - how-to/use-your-detector.md
      - how-to/measure-a-rule.md
      - how-to/audit-labels.md
      - how-to/correct-and-label.md
      - how-to/test-your-model.md
      - how-to/score-on-clevr-and-gqa.md
      - how-to/train-on-your-boxes.md
      - how-to/train-a-reasoner.md
      - how-to/generate-data.md
      - how-to/reproduce-the-paper.md
      - how-to/write-a-plugin.md
      - how-to/add-your-network.md
  - Explanations:
      - explanation/answers.md
      - explanation/confidence.md
      - explanation/photographs.md
      - explanation/networks.md
      - explanation/architecture.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/plugins.md
      - reference/workbench.md
      - reference/questions.md
      - reference/rules.md
      - reference/query-language.md
      - reference/vocabulary.md
      - reference/data-formats.md
      - reference/benchmarks.md
      - reference/detectors.md
      - reference/served-models.md
      - reference/check.md
      - reference/collections.md
      - reference/scores.md
      - reference/training.md
      - reference/generated-data.md
      - reference/stored-files.md
      - reference/results.md
      - reference/weights.md
