"""The workbench that `nsvqa serve` starts: an HTTP API, and the page that uses it. It needs the extra `web`.

The package `labelling` holds the corrections and their storage. Start with `app`, and then `workbench`.

- `app`, `schema`, `guards`: the routes, their request and response models, and the checks before any route.
- `workbench`: opens a picture with its corrections, and builds the view that the page shows.
- `changes`: applies a person's change to the project.
- `gallery`, `data_folder`: the pictures that can be opened, and the data set on disk that most come from.
- `drafts`: runs the detectors in the background.
- `reasoners`, `scene_view`: turn answers and scenes into responses.
- `search`: finds pictures by what they show.
- `edit_lists`: the stateless routes, whose requests carry all their edits.
- `static/`: the page's HTML, CSS and JavaScript. Start with `session.js`.
"""
