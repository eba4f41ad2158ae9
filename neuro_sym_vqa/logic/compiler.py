"""The compiler, which checks a syntax tree's types and words, and turns it into closures over NumPy arrays.

Calls of defined functions are inlined, and an expression that does not depend on a loop's variable is hoisted out of
that loop.
"""

import ast
import math
from collections.abc import Sequence
from functools import lru_cache

from neuro_sym_vqa.limits import MAX_NODES
from neuro_sym_vqa.logic import operators, primitives, properties
from neuro_sym_vqa.logic.compiled_code import (
    Code,
    Lambda,
    Scope,
    as_list,
    constant,
    convert,
    placeholder,
    singleton_list,
    variable,
)
from neuro_sym_vqa.logic.comprehensions import Clause, comprehension, once_for_each_object, without_repeats
from neuro_sym_vqa.logic.definitions import Function, definition_error, function_name, library, parse_definition
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.lexicon import lexicon_of
from neuro_sym_vqa.logic.printer import format_expression
from neuro_sym_vqa.logic.reader import ProgramError, unknown_name_error
from neuro_sym_vqa.logic.values import Type, Value
from neuro_sym_vqa.scene.vocabulary import Vocabulary

_Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp
_Literal = ast.List | ast.Tuple | ast.Set


@lru_cache(maxsize=1 << 12)
def _free_names(node: ast.AST) -> frozenset[str]:
    """Return the names that an expression uses and does not bind itself."""
    if isinstance(node, ast.Name):
        return frozenset([node.id])
    if isinstance(node, ast.Lambda):
        return _free_names(node.body) - {parameter.arg for parameter in node.args.args}
    if isinstance(node, _Comprehension):
        free = _free_names(node.elt)
        for clause in reversed(node.generators):
            free = free.union(*map(_free_names, clause.ifs)) - _free_names(clause.target)
            free |= _free_names(clause.iter)
        return free
    return frozenset().union(*map(_free_names, ast.iter_child_nodes(node)))


def _free_variables(node: ast.AST, scope: Scope) -> list[Code | Lambda]:
    """Return the variables of the scope that an expression uses."""
    return [scope.names[name] for name in _free_names(node) if name in scope.names]


class Compiler:
    """Compiles one program. Its methods raise `ProgramError` for a mistake in it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.lexicon = lexicon_of(vocabulary)
        self.nouns: dict[str, bool] = {}
        """The program's nouns, each with whether any label fits it."""
        self._user_functions = {
            function_name(definition.word, len(definition.variables)): parse_definition(definition)
            for definition in vocabulary.definitions
        }
        self._inlining: list[Function] = []
        """The functions whose bodies are being compiled, the outermost first."""
        self._node_count = 0

    def compile(self, node: ast.expr, scope: Scope, wanted: Type | None = None) -> Code:
        """Return the code of an expression, converted to the `wanted` type if one is given."""
        self._node_count += 1
        if self._node_count > MAX_NODES:
            raise ProgramError(f"with its definitions, the program has more than the limit of {MAX_NODES:,} parts")
        variables = _free_variables(node, scope)
        depth = max((used.depth for used in variables), default=0)
        if depth < len(scope.loops) and not isinstance(node, ast.Name | ast.Constant):
            return self._hoist(node, scope, depth, wanted)

        is_quotable = scope.is_written and isinstance(node, ast.Call | ast.Subscript | ast.BinOp | _Comprehension)
        if is_quotable:
            scope = scope._replace(source=format_expression(node))
        code = self._compile_form(node, scope, wanted)

        # In nested loops, a call that depends on just one object would be repeated for each outer row.
        loop_variables = [used for used in variables if used.depth]
        if len(loop_variables) == 1 and depth > 1 and isinstance(node, ast.Call):
            (only,) = loop_variables
            if isinstance(only, Code) and only.type is Type.OBJECT:
                code = once_for_each_object(code, only)
        if is_quotable and not (scope.loops or self._inlining):
            code = _recording(code, scope.source)
        return convert(code, wanted, node) if wanted else code

    def _hoist(self, node: ast.expr, scope: Scope, depth: int, wanted: Type | None) -> Code:
        """Compile an expression to be evaluated before the loop at this depth, and return a variable for its value."""
        code = self.compile(node, scope._replace(loops=scope.loops[:depth], guards=()), wanted)
        if code.constant is not None:
            return code
        for guard in reversed(scope.guards):
            if guard.depth <= depth:
                code = operators.conditional(guard, code, placeholder(code.type))
        return scope.loops[depth].hoist(code, depth)

    # Syntactic forms

    def _compile_form(self, node: ast.expr, outer: Scope, wanted: Type | None) -> Code:
        """Dispatch on the kind of node. Only `and`, `or`, `not` and calls pass the polarity on."""
        scope = outer._replace(polarity=0)
        match node:
            case ast.Constant(value=str() | bool() as value):
                return constant(value)
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
                return constant(number)
            case ast.Name():
                return self._compile_name(node, scope)
            case ast.BoolOp():
                return self._compile_and_or(node, outer, wanted if wanted is Type.TRUTH else None)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return operators.negated(self.compile(operand, outer._replace(polarity=-outer.polarity), Type.TRUTH))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return operators.minus(self.compile(operand, scope, Type.NUMBER))
            case ast.BinOp(left=left, right=right):
                return operators.arithmetic(node, self.compile(left, scope), self.compile(right, scope), scope.source)
            case ast.Compare(left=left, ops=signs, comparators=others):
                chain = zip([left, *others], signs, others, strict=False)
                return operators.conjunction(*(self._compile_comparison(*link, node, scope) for link in chain))
            case ast.IfExp():
                return self._compile_conditional(node, scope)
            case ast.List(elts=[_, *_] as entries) | ast.Tuple(elts=[_, *_] as entries):
                first = self._compile_item(entries[0], scope)
                rest = (self.compile(entry, scope, first.type) for entry in entries[1:])
                return operators.concatenation(*map(singleton_list, (first, *rest)))
            case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
                code = self._compile_comprehension(node, scope)
                return without_repeats(code) if isinstance(node, ast.SetComp) else code
            case ast.Attribute() | ast.Subscript():
                return properties.compile_access(self, node, scope)
            case ast.Call(func=ast.Name(id=name)):
                return self._compile_call(name, node, outer)
        raise ProgramError("this form is not part of the language", node)

    def _compile_and_or(self, node: ast.BoolOp, scope: Scope, wanted: Type | None) -> Code:
        is_or = isinstance(node.op, ast.Or)
        truths = []
        for operand in node.values:
            code = self.compile(operand, scope, wanted and Type.TRUTH)
            if code.type is not Type.TRUTH and not code.type.is_list:  # In Python, `n or 1` would be a number.
                raise ProgramError("`and` and `or` give only yes or no", node, "Write `a if condition else b`")
            truths.append(convert(code, Type.TRUTH, operand))
            scope = scope.with_guard(truths[-1], negated=is_or)
        return operators.disjunction(*truths) if is_or else operators.conjunction(*truths)

    def _compile_conditional(self, node: ast.IfExp, scope: Scope) -> Code:
        test = self.compile(node.test, scope, Type.TRUTH)
        if_true = self.compile(node.body, scope.with_guard(test))
        if_false = self.compile(node.orelse, scope.with_guard(test, negated=True))
        if if_false.type is not if_true.type:
            raise ProgramError(f"one branch is {if_true.type.value}, and the other {if_false.type.value}", node)
        return operators.conditional(test, if_true, if_false)

    def _compile_name(self, node: ast.Name, scope: Scope) -> Code:
        bound = scope.names.get(node.id)
        if isinstance(bound, Code):
            return bound
        if node.id == "inf":
            return constant(math.inf)
        if bound or node.id in (*primitives.PRIMITIVES, *library(), "picture"):
            hint = "Write picture.width or picture.height" if node.id == "picture" else f"Write {node.id}(...)"
            raise ProgramError(f'"{node.id}" is not a value', node, hint)
        advice = f'If it is a word, write it in quotes: "{node.id}"'
        raise unknown_name_error("variable", node.id, scope.names, node, advice)

    def _compile_item(self, node: ast.expr, scope: Scope) -> Code:
        """Compile an item of a list, which must not be a list itself."""
        code = self.compile(node, scope)
        if code.type.is_list:
            raise ProgramError("a list cannot hold lists", node, "Count it, or go over it with another `for`")
        return code

    def _compile_comprehension(self, node: _Comprehension, scope: Scope) -> Code:
        clauses = []
        for clause in node.generators:
            if clause.is_async or not isinstance(clause.target, ast.Name):
                raise ProgramError("a `for` takes one variable", clause.target)
            items = as_list(self.compile(clause.iter, scope), clause.iter)
            scope, loop = scope.with_loop(clause.target.id, items.type.item)
            conditions = []
            for test in clause.ifs:
                conditions.append(self.compile(test, scope, Type.TRUTH))
                scope = scope.with_guard(conditions[-1])
            clauses.append(Clause(loop, items, conditions))
        return comprehension(clauses, self._compile_item(node.elt, scope))

    def _compile_comparison(
        self, left: ast.expr, sign: ast.cmpop, right: ast.expr, node: ast.AST, scope: Scope
    ) -> Code:
        """Compile one link of a chain such as `a < b <= c`. `node` is the whole chain, for messages."""
        if isinstance(sign, ast.NotEq | ast.NotIn | ast.IsNot):
            positive = ast.In() if isinstance(sign, ast.NotIn) else ast.Eq()
            return operators.negated(self._compile_comparison(left, positive, right, node, scope))
        if isinstance(sign, ast.In) and isinstance(right, _Literal) and right.elts:
            equalities = (self._compile_comparison(left, ast.Eq(), entry, node, scope) for entry in right.elts)
            return operators.disjunction(*equalities)
        first, second = self.compile(left, scope), self.compile(right, scope)
        if isinstance(sign, ast.In) and second.type is not Type.TEXT:
            return operators.membership(first, as_list(second, right), node)
        if not isinstance(sign, ast.Eq | ast.Is | ast.In):
            return operators.ordering(sign, first, second, node)
        # `x.color == "red"`, either way round, goes by the word's meaning.
        for operand, word, word_node in ((first, second.constant, right), (second, first.constant, left)):
            if operand.attribute and isinstance(word, str):
                return properties.compile_has_word(self, *operand.attribute, word, word_node, scope)
        return operators.equality(first, second, node)

    # Functions

    def user_function(self, word: str, arity: int) -> Function | None:
        """Return the vocabulary's definition of a word, if it has one with this many parameters.

        Inside its own definition, a word has its built-in meaning, so this returns None there.
        """
        function = self._user_functions.get(function_name(word, arity))
        if function and len(function.parameters) == arity and function not in self._inlining:
            return function
        return None

    def is_being_defined(self, word: str) -> bool:
        """Return whether the word's own definition is being compiled, and no attribute has that name."""
        return any(function.word == word for function in self._inlining) and word not in self.vocabulary.attributes

    def compile_argument(self, node: ast.expr, scope: Scope) -> Code | Lambda:
        """Compile an argument of a call. A lambda is only captured, and is compiled where it is called."""
        bound = scope.names.get(node.id) if isinstance(node, ast.Name) else None
        if isinstance(bound, Lambda):
            return bound
        if not isinstance(node, ast.Lambda):
            return self.compile(node, scope._replace(polarity=0))
        depth = max((used.depth for used in _free_variables(node, scope)), default=0)
        return Lambda(node, scope, depth)

    def _find_function(self, name: str, scope: Scope) -> Function | None:
        """Return the vocabulary's or the library's function of this name."""
        function = self._user_functions.get(name)
        # The library calls functions such as "between" for its own purposes, so there a user overrides only relations.
        if function and function not in self._inlining and (scope.is_written or len(function.parameters) == 2):
            return function
        return library().get(name)

    def _compile_call(self, name: str, node: ast.Call, scope: Scope) -> Code:
        if name in primitives.PRIMITIVES:
            return primitives.compile_call(self, name, node, scope)
        bound = scope.names.get(name)
        function = self._find_function(name, scope)
        if not (function or isinstance(bound, Lambda)):
            known = (*primitives.PRIMITIVES, *library(), *self._user_functions)
            raise unknown_name_error("function", name, known, node.func)
        arguments = [self.compile_argument(argument, scope) for argument in node.args]
        if isinstance(bound, Lambda):
            return self.compile(bound.node.body, self.lambda_scope(bound, arguments, scope))

        assert function
        keywords = {keyword.arg: self.compile_argument(keyword.value, scope) for keyword in node.keywords}
        remaining = function.parameters[len(arguments) :]
        arguments += [keywords.pop(parameter) for parameter in remaining if parameter in keywords]
        signature = f"{name}({', '.join(function.parameters)})"
        if keywords or len(arguments) != len(function.parameters):
            raise ProgramError(f"the arguments must be those of {signature}", node)
        try:
            return self.inline(function, arguments, scope)
        except ProgramError as error:
            if not scope.is_written or error.node in (None, *ast.walk(node)):
                raise
            # The error points into the function's body, which the user did not write. Point at the call instead.
            raise ProgramError(f"the arguments do not fit {signature}: {error.problem}", node) from None

    def lambda_scope(self, function: Lambda, arguments: Sequence[Code | Lambda], scope: Scope) -> Scope:
        """Return the scope of a lambda's body, when it is called from `scope`. The arguments must be variables."""
        parameters = [parameter.arg for parameter in function.node.args.args]
        if len(parameters) != len(arguments):
            raise ProgramError(f"this function must take {len(arguments)} argument", function.node)
        names = {**function.scope.names, **dict(zip(parameters, arguments, strict=True))}
        return function.scope._replace(names=names, loops=scope.loops, polarity=0)

    def inline(self, function: Function, arguments: Sequence[Code | Lambda], scope: Scope) -> Code:
        """Return the code of a function's body with these arguments, each of which is evaluated once, before it."""
        names: dict[str, Code | Lambda] = {}
        argument_runs = []
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            if isinstance(argument, Code) and argument.constant is None and argument.key is None:
                argument_runs.append(argument.run)
                argument = variable(argument.run, argument.type, len(scope.loops))
            names[parameter] = argument
        self._inlining.append(function)
        try:
            inner = scope._replace(names=names, is_written=bool(function.word))
            body = self.compile(function.body, inner, Type.TRUTH if function.word else None)
        except ProgramError as error:
            if function.word and error.node:
                raise definition_error(function.word, error) from None
            raise error from None
        finally:
            self._inlining.pop()

        def run(frame: Frame) -> Value:
            for run_argument in argument_runs:
                frame.variables[run_argument] = run_argument(frame)
            return body.run(frame)

        return Code(body.type, run)


def _recording(code: Code, text: str) -> Code:
    """Return code that also records its value under its text, so that an explanation can show it."""

    def run(frame: Frame) -> Value:
        value: Value = code.run(frame)
        if frame.size == 1:
            frame.run.parts[text] = code.type, value
        return value

    return code._replace(run=run)
