"""`Call`, through which the implementation of a built-in function compiles and type-checks its arguments."""

import ast
from typing import TYPE_CHECKING, NamedTuple

from neuro_sym_vqa.logic.compiled_code import Code, Scope, as_list, convert
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Type

if TYPE_CHECKING:
    from neuro_sym_vqa.logic.compiler import Compiler


class Call(NamedTuple):
    """A call that is being compiled. Its methods raise `ProgramError` for an argument of the wrong type."""

    compiler: "Compiler"
    node: ast.Call
    scope: Scope

    def value(self, index: int, wanted: Type | None = None) -> Code:
        """Compile a positional argument, and convert it to the `wanted` type if one is given."""
        return self.compiler.compile(self.node.args[index], self.scope._replace(polarity=0), wanted)

    def items(self, wanted: Type | None = None) -> Code:
        """Compile the first argument as a list, and convert it to the `wanted` list type if one is given."""
        code = as_list(self.value(0), self.node.args[0])
        return convert(code, wanted, self.node.args[0]) if wanted else code

    def word(self, index: int) -> str:
        """Return a positional argument that must be a string constant."""
        word = self.value(index).constant
        if not isinstance(word, str):
            raise ProgramError("a word in quotes is needed", self.node.args[index])
        return word

    def keyword(self, name: str) -> ast.expr | None:
        """Return the syntax tree of a keyword argument, or None if the call does not have it."""
        return next((keyword.value for keyword in self.node.keywords if keyword.arg == name), None)
