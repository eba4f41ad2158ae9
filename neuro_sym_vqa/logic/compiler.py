"""From a syntax tree to code: each form's types are checked, and its words are looked up."""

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
    converted,
    single,
    stand_in,
    variable,
)
from neuro_sym_vqa.logic.comprehensions import Clause, comprehension, once_for_each_object, without_repeats
from neuro_sym_vqa.logic.definitions import Function, faulty_definition, function_name, function_of, library
from neuro_sym_vqa.logic.frames import Frame
from neuro_sym_vqa.logic.lexicon import lexicon_of
from neuro_sym_vqa.logic.printer import write
from neuro_sym_vqa.logic.reader import ProgramError, unknown
from neuro_sym_vqa.logic.values import Type, Value
from neuro_sym_vqa.scene.objects import NAME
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
            free = free.union(*map(_free_names, clause.ifs)) - _free_names(clause.target) | _free_names(clause.iter)
        return free
    return frozenset().union(*map(_free_names, ast.iter_child_nodes(node)))


class Compiler:
    """Compiles one program. A call of a definition is replaced by the definition's body."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.lexicon = vocabulary, lexicon_of(vocabulary)
        self.nouns: dict[str, bool] = {}
        """The program's nouns, each with whether any label fits it."""
        self._own = {function_name(own.word, len(own.variables)): function_of(own) for own in vocabulary.definitions}
        self._expanding: list[Function] = []
        self._nodes = 0

    def compile(self, node: ast.expr, scope: Scope, wanted: Type | None = None) -> Code:
        self._nodes += 1
        if self._nodes > MAX_NODES:
            raise ProgramError(f"with its definitions, the program has more than the limit of {MAX_NODES:,} parts")
        used = [scope.names[name] for name in _free_names(node) if name in scope.names]
        depth = max((own.depth for own in used), default=0)
        if depth < len(scope.loops) and not isinstance(node, ast.Name | ast.Constant):
            return self._hoisted(node, scope, depth, wanted)
        is_part = isinstance(node, ast.Call | ast.Subscript | ast.BinOp | _Comprehension)
        if scope.is_written and is_part:
            scope = scope._replace(source=write(node))
        code = self._form(node, scope, wanted)
        inner = [own for own in used if own.depth]
        only = inner[0] if len(inner) == 1 and depth > 1 and isinstance(node, ast.Call) else None
        if isinstance(only, Code) and only.type is Type.OBJECT:
            code = once_for_each_object(code, only)
        if scope.is_written and is_part and not (scope.loops or self._expanding):
            code = _recorded(code, scope.source)
        return converted(code, wanted, node) if wanted else code

    def _hoisted(self, node: ast.expr, scope: Scope, depth: int, wanted: Type | None) -> Code:
        """Return a variable for an expression that is evaluated before the loop at this depth."""
        code = self.compile(node, scope._replace(loops=scope.loops[:depth], guards=()), wanted)
        if code.constant is not None:
            return code
        for guard in reversed([guard for guard in scope.guards if guard.depth <= depth]):
            code = operators.conditional(guard, code, stand_in(code.type))
        return scope.loops[depth].hoist(code, depth)

    def _connected(self, node: ast.BoolOp, scope: Scope, wanted: Type | None) -> Code:
        truths, is_or = [], isinstance(node.op, ast.Or)
        for operand in node.values:
            code = self.compile(operand, scope, wanted and Type.TRUTH)
            if code.type is not Type.TRUTH and not code.type.is_list:  # in Python, `n or 1` is a number
                raise ProgramError("`and` and `or` give only yes or no", node, "Write `a if condition else b`")
            truths.append(converted(code, Type.TRUTH, operand))
            scope = scope.guarded(truths[-1], negated=is_or)
        return (operators.disjunction if is_or else operators.conjunction)(*truths)

    def _conditional(self, node: ast.IfExp, scope: Scope) -> Code:
        test = self.compile(node.test, scope, Type.TRUTH)
        first = self.compile(node.body, scope.guarded(test))
        second = self.compile(node.orelse, scope.guarded(test, negated=True))
        if second.type is not first.type:
            raise ProgramError(f"one branch is {first.type.value}, and the other {second.type.value}", node)
        return operators.conditional(test, first, second)

    def _form(self, node: ast.expr, outer: Scope, wanted: Type | None) -> Code:
        scope = outer._replace(asserted=0)
        match node:
            case ast.Constant(value=str() | bool() as value):
                return constant(value)
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
                return constant(number)
            case ast.Name():
                return self._name(node, scope)
            case ast.BoolOp():
                return self._connected(node, outer, wanted if wanted is Type.TRUTH else None)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return operators.negated(self.compile(operand, outer._replace(asserted=-outer.asserted), Type.TRUTH))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return operators.minus(self.compile(operand, scope, Type.NUMBER))
            case ast.BinOp(left=left, right=right):
                return operators.arithmetic(node, self.compile(left, scope), self.compile(right, scope), scope.source)
            case ast.Compare(left=left, ops=signs, comparators=others):
                pairs = zip([left, *others], signs, others, strict=False)
                return operators.conjunction(*(self._comparison(*pair, node, scope) for pair in pairs))
            case ast.IfExp():
                return self._conditional(node, scope)
            case ast.List(elts=[_, *_] as entries) | ast.Tuple(elts=[_, *_] as entries):
                first = self._item(entries[0], scope)
                rest = (self.compile(entry, scope, first.type) for entry in entries[1:])
                return operators.concatenation(*map(single, (first, *rest)))
            case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
                code = self._comprehension(node, scope)
                return without_repeats(code) if isinstance(node, ast.SetComp) else code
            case ast.Attribute() | ast.Subscript():
                return properties.access(self, node, scope)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node, outer)
        raise ProgramError("this form is not part of the language", node)

    def _name(self, node: ast.Name, scope: Scope) -> Code:
        if isinstance(found := scope.names.get(node.id), Code):
            return found
        if node.id == "inf":
            return constant(math.inf)
        if found or node.id in (*primitives.PRIMITIVES, *library(), "picture"):
            hint = "Write picture.width or picture.height" if node.id == "picture" else f"Write {node.id}(...)"
            raise ProgramError(f'"{node.id}" is no value', node, hint)
        raise unknown("variable", node.id, scope.names, node, f'If it is a word, write it in quotes: "{node.id}"')

    def _item(self, node: ast.expr, scope: Scope) -> Code:
        if (code := self.compile(node, scope)).type.is_list:
            raise ProgramError("a list cannot hold lists", node, "Count it, or go over it with another `for`")
        return code

    def _comprehension(self, node: _Comprehension, scope: Scope) -> Code:
        clauses = []
        for clause in node.generators:
            if clause.is_async or not isinstance(clause.target, ast.Name):
                raise ProgramError("a `for` takes one variable", clause.target)
            items = as_list(self.compile(clause.iter, scope), clause.iter)
            scope, loop = scope.looping(clause.target.id, items.type.item)
            conditions = []
            for test in clause.ifs:
                conditions.append(self.compile(test, scope, Type.TRUTH))
                scope = scope.guarded(conditions[-1])
            clauses.append(Clause(loop, items, conditions))
        return comprehension(clauses, self._item(node.elt, scope))

    def _comparison(self, left: ast.expr, sign: ast.cmpop, right: ast.expr, node: ast.AST, scope: Scope) -> Code:
        if isinstance(sign, ast.NotEq | ast.NotIn | ast.IsNot):
            plain = ast.In() if isinstance(sign, ast.NotIn) else ast.Eq()
            return operators.negated(self._comparison(left, plain, right, node, scope))
        if isinstance(sign, ast.In) and isinstance(right, _Literal) and right.elts:
            return operators.disjunction(*(self._comparison(left, ast.Eq(), one, node, scope) for one in right.elts))
        first, second = self.compile(left, scope), self.compile(right, scope)
        if isinstance(sign, ast.In) and second.type is not Type.TEXT:
            return operators.membership(first, as_list(second, right), node)
        if not isinstance(sign, ast.Eq | ast.Is | ast.In):
            return operators.ordering(sign, first, second, node)
        for one, word, place in ((first, second.constant, right), (second, first.constant, left)):
            if one.attribute and isinstance(word, str):
                return properties.has_word(self, *one.attribute, word, place, scope)
        return operators.equality(first, second, node)

    def named(self, noun: str, node: ast.AST, scope: Scope) -> Code:
        """Return `objects(noun)`."""
        scope, loop = scope.looping("thing", Type.OBJECT)
        thing = variable(loop, Type.OBJECT, len(scope.loops))
        is_named = properties.has_word(self, NAME, thing, noun, node, scope)
        selection = is_named.fact[:2] if is_named.fact and is_named.fact[2] is thing else None
        everything = Code(Type.OBJECTS, lambda frame: frame.objects(selection))
        one_by_one = comprehension([Clause(loop, everything, [is_named])], thing)
        if selection is None:
            return one_by_one

        def run(frame: Frame) -> Value:
            frame.run.selections.add(selection)
            found = frame.table.objects_with(*selection)
            return one_by_one.run(frame) if found is None else frame.of_scenes(found)

        return Code(Type.OBJECTS, run)

    # Functions

    def own_function(self, word: str, arity: int) -> Function | None:
        """Return the vocabulary's definition of a word. Inside that definition, the word has its earlier meaning."""
        function = self._own.get(function_name(word, arity))
        return function if function and len(function.parameters) == arity and function not in self._expanding else None

    def is_being_defined(self, word: str) -> bool:
        return any(own.word == word for own in self._expanding) and word not in self.vocabulary.attributes

    def argument(self, node: ast.expr, scope: Scope) -> Code | Lambda:
        if isinstance(node, ast.Name) and isinstance(named := scope.names.get(node.id), Lambda):
            return named
        if not isinstance(node, ast.Lambda):
            return self.compile(node, scope._replace(asserted=0))
        used = (scope.names[name].depth for name in _free_names(node) if name in scope.names)
        return Lambda(node, scope, max(used, default=0))

    def _call(self, name: str, node: ast.Call, scope: Scope) -> Code:
        if name in primitives.PRIMITIVES:
            return primitives.compile_call(self, name, node, scope)
        local, own = scope.names.get(name), self._own.get(name)
        # The library has words such as "between" for its own use, so a user's word overrides only a relation there.
        is_own = own and own not in self._expanding and (scope.is_written or len(own.parameters) == 2)
        function = own if is_own else library().get(name)
        if not (function or isinstance(local, Lambda)):
            raise unknown("function", name, (*primitives.PRIMITIVES, *library(), *self._own), node.func)
        arguments = [self.argument(argument, scope) for argument in node.args]
        if isinstance(local, Lambda):
            return self.compile(local.node.body, self.lambda_scope(local, arguments, scope))
        assert function
        named = {keyword.arg: self.argument(keyword.value, scope) for keyword in node.keywords}
        arguments += [named.pop(parameter) for parameter in function.parameters[len(arguments) :] if parameter in named]
        signature = f"{name}({', '.join(function.parameters)})"
        if named or len(arguments) != len(function.parameters):
            raise ProgramError(f"the arguments must be those of {signature}", node)
        try:
            return self.expand(function, arguments, scope)
        except ProgramError as error:
            if not scope.is_written or error.node in (None, *ast.walk(node)):
                raise
            raise ProgramError(f"the arguments do not fit {signature}: {error.problem}", node) from None

    def lambda_scope(self, function: Lambda, arguments: Sequence[Code | Lambda], scope: Scope) -> Scope:
        """Return the scope of a lambda's body. Its arguments must be variables."""
        parameters = [parameter.arg for parameter in function.node.args.args]
        if len(parameters) != len(arguments):
            raise ProgramError(f"this function must take {len(arguments)} argument", function.node)
        names = {**function.scope.names, **dict(zip(parameters, arguments, strict=True))}
        return function.scope._replace(names=names, loops=scope.loops, asserted=0)

    def expand(self, function: Function, arguments: Sequence[Code | Lambda], scope: Scope) -> Code:
        """Return a definition's body with these arguments, each of which is evaluated once, before it."""
        names: dict[str, Code | Lambda] = {}
        evaluated = []
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            if isinstance(argument, Code) and argument.constant is None and argument.key is None:
                evaluated.append(argument.run)
                argument = variable(argument.run, argument.type, len(scope.loops))
            names[parameter] = argument
        self._expanding.append(function)
        try:
            inner = scope._replace(names=names, is_written=bool(function.word))
            body = self.compile(function.body, inner, Type.TRUTH if function.word else None)
        except ProgramError as error:
            raise (faulty_definition(function.word, error) if function.word and error.node else error) from None
        finally:
            self._expanding.pop()

        def run(frame: Frame) -> Value:
            for argument in evaluated:
                frame.variables[argument] = argument(frame)
            return body.run(frame)

        return Code(body.type, run)


def _recorded(code: Code, text: str) -> Code:
    """Return code that also notes its value, so that the program's steps can be shown."""

    def run(frame: Frame) -> Value:
        value: Value = code.run(frame)
        if frame.size == 1:
            frame.run.parts[text] = code.type, value
        return value

    return code._replace(run=run)
