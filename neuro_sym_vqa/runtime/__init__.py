"""Services of the running process, which know nothing of scenes or questions. The modules can be read in any order.

- `progress`: the `nsvqa` logger and progress bars.
- `workers`: parallel calls in worker processes.
- `hooks`: the pluggy hooks that a plugin implements.
- `plugin_discovery`: finding the installed plugins and calling their hooks.
- `notebook_display`: the mixin that gives a value a rich display in Jupyter.
"""
