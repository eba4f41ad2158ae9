"""A call of a built-in function, while it is being compiled."""

import ast
from typing import TYPE_CHECKING, NamedTuple

from neuro_sym_vqa.logic.compiled_code import Code, Scope, as_list, converted
from neuro_sym_vqa.logic.reader import ProgramError
from neuro_sym_vqa.logic.values import Type

if TYPE_CHECKING:
    from neuro_sym_vqa.logic.compiler import Compiler


class Call(NamedTuple):
    """A call that is being compiled. Its methods give its arguments, each checked for its type."""

    compiler: "Compiler"
    node: ast.Call
    scope: Scope

    def value(self, place: int, wanted: Type | None = None) -> Code:
        return self.compiler.compile(self.node.args[place], self.scope._replace(asserted=0), wanted)

    def items(self, wanted: Type | None = None) -> Code:
        code = as_list(self.value(0), self.node.args[0])
        return converted(code, wanted, self.node.args[0]) if wanted else code

    def word(self, place: int) -> str:
        if not isinstance(word := self.value(place).constant, str):
            raise ProgramError("a word in quotes is needed", self.node.args[place])
        return word

    def keyword(self, name: str) -> ast.expr | None:
        return next((keyword.value for keyword in self.node.keywords if keyword.arg == name), None)
