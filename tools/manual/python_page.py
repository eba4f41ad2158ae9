"""The page docs/reference/python.md, made from the docstrings of the names in public_api.yaml.

The page is plain Markdown, so that it reads as well in the repository as on the site.
"""

from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import griffe
import yaml

from neuro_sym_vqa.defaults import PLUGIN_EXPORTS

CHECKOUT = Path(__file__).parents[2]
PUBLIC_API = yaml.safe_load(Path(__file__).with_name("public_api.yaml").read_text(encoding="utf-8"))
LINE_WIDTH = 90
INTRODUCTION = """<!-- `python tools/manual` writes this page from the docstrings. -->
# Python

The names on this page are the public API, and keep working in later releases. Anything else may change. Unless another
module is named, they come from the package itself: `import neuro_sym_vqa as vqa`. For an example, see
[the tutorial](../tutorial.md#do-the-same-in-python).

A picture is a path, a PIL image, or an RGB array of shape (height, width, 3). Scenes, questions and answers are
immutable. Notes and progress bars appear once the logger `nsvqa` is at level `INFO`. The names of `toolkit`'s modules,
except those of `toolkit.commands`, can also be imported from `neuro_sym_vqa.toolkit` itself.
"""
LIST_TITLES = {"parameters": "Parameters", "attributes": "Attributes", "raises": "Raises"}

loader = griffe.GriffeLoader(search_paths=[CHECKOUT, CHECKOUT / "plugins"], docstring_parser="google")


def definition_of(module: str, name: str) -> Any:
    """Return griffe's description of a name, at the place where it is defined."""
    if module == "neuro_sym_vqa":
        module = PLUGIN_EXPORTS.get(name, module)
    package = module.partition(".")[0]
    if package not in loader.modules_collection:
        loader.load(package)
    found = loader.modules_collection[f"{module}.{name}"]
    return found.final_target if found.is_alias else found


def docstring_of(definition: Any) -> Any:
    """Return a definition's docstring, or stop if it has none."""
    if not definition.docstring:
        raise SystemExit(f"{definition.path} is public, and needs a docstring.")
    return definition.docstring


def default_of(parameter: Any) -> str:
    """Return a parameter's default. A constant that holds text or numbers is shown by its value."""
    default = parameter.default
    if isinstance(default, griffe.ExprName):
        value = resolve_name(default.canonical_path)
        if isinstance(value, str | int | float | tuple):
            return repr(value)
    return str(default)


def signature(name: str, definition: Any) -> str:
    """Return how a function or a class is called, with types and defaults."""
    parts = []
    for parameter in definition.parameters:
        if parameter.name in ("self", "cls") or parameter.name.startswith("_"):
            continue
        if parameter.kind is griffe.ParameterKind.keyword_only and not any(part[0] == "*" for part in parts):
            parts.append("*")
        stars = {griffe.ParameterKind.var_positional: "*", griffe.ParameterKind.var_keyword: "**"}.get(parameter.kind)
        default = "" if stars or parameter.default is None else f" = {default_of(parameter)}"
        parts.append(f"{stars or ''}{parameter.name}: {parameter.annotation}{default}")
    returns = f" -> {definition.returns}" if definition.is_function else ""
    one_line = f"{name}({', '.join(parts)}){returns}"
    if len(one_line) <= LINE_WIDTH:
        return one_line
    return f"{name}(\n" + "".join(f"    {part},\n" for part in parts) + f"){returns}"


def bullet(name: object, text: str) -> str:
    return f"- `{name}`: {' '.join(text.split())}"


def paragraphs(definition: Any) -> Iterator[str]:
    """Yield a docstring's sections as Markdown."""
    for section in docstring_of(definition).parse(returns_multiple_items=False, returns_named_value=False):
        kind = section.kind.value
        if kind == "text":
            yield section.value
        elif kind in ("returns", "yields"):
            yield f"**{kind.title()}:** {' '.join(section.value[0].description.split())}"
        elif kind in LIST_TITLES:
            yield f"**{LIST_TITLES[kind]}:**"
            names = [item.annotation if kind == "raises" else item.name for item in section.value]
            yield "\n".join(bullet(name, item.description) for name, item in zip(names, section.value, strict=True))
        else:  # Any other section is an "Example:".
            code = section.value.contents
            yield f"**{section.title}:**"
            yield code if "```" in code else f"```python\n{code}\n```"


def entry(name: str, definition: Any, level: int, show_signature: bool = True) -> Iterator[str]:
    """Yield the heading, the signature and the description of one name."""
    yield f"{'#' * level} `{name}`"
    if show_signature and (definition.is_function or (definition.is_class and definition.parameters)):
        yield f"```python\n{signature(name, definition)}\n```"
    yield from paragraphs(definition)


def full_entries(module: str, members_by_name: dict[str, str | None]) -> Iterator[str]:
    """Yield each name's entry, followed by those of its members."""
    for listed, members in members_by_name.items():
        name, is_only_received = listed.strip("()"), listed.startswith("(")
        definition = definition_of(module, name)
        shown = name if is_only_received else f"{module}.{name}".removeprefix("neuro_sym_vqa.")
        yield from entry(shown, definition, level=3, show_signature=not is_only_received)
        for member in (members or "").split():
            yield from entry(f"{name}.{member}", definition[member], level=4)


def summaries(module: str, names: list[str]) -> Iterator[str]:
    """Yield a module's heading, and a list with the first paragraph of each name's docstring."""
    yield f"### `{module}`"
    docstrings = [docstring_of(definition_of(module, name)).value for name in names]
    yield "\n".join(bullet(name, text.partition("\n\n")[0]) for name, text in zip(names, docstrings, strict=True))


def python_page() -> str:
    """Return the whole page."""
    blocks = [INTRODUCTION.strip()]
    for title, modules in PUBLIC_API.items():
        blocks.append(f"## {title}")
        for module, names in modules.items():
            blocks += summaries(module, names.split()) if isinstance(names, str) else full_entries(module, names)
    return "\n\n".join(blocks) + "\n"
