"""Reads signatures and the descriptions of fields from Python source.

Types are taken as the source spells them. That keeps aliases such as `Paths` readable, and gives
the same text in every version of Python.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable
from itertools import takewhile
from typing import Any, NamedTuple

import docstring_parser


class Field(NamedTuple):
    """An attribute of a class. Its `type` is empty if the class's body does not declare it."""

    type: str
    description: str


def docstring_of(thing: object) -> docstring_parser.Docstring:
    return docstring_parser.parse(inspect.getdoc(thing) or "", docstring_parser.Style.GOOGLE)


def signature_of(function: Callable[..., Any]) -> tuple[list[str], str]:
    """Return a function's parameters, with "*" before the keyword-only ones, and its result type.

    A default is shown by its value, even if the source gives it as a constant's name.
    """
    node, _ = _definition(function)
    assert isinstance(node, ast.FunctionDef)
    parameters = inspect.signature(function).parameters

    def spelt(argument: ast.arg) -> str:
        default = parameters[argument.arg].default
        shown = "" if default is inspect.Parameter.empty else f" = {default!r}"
        return f"{argument.arg}: {_type(argument.annotation)}{shown}".replace("'", '"')

    positional = [spelt(each) for each in node.args.args if each.arg != "self"]
    keywords = list(map(spelt, node.args.kwonlyargs))
    return [*positional, *["*"] * bool(keywords), *keywords], _type(node.returns)


def fields_of(kind: type) -> dict[str, Field]:
    """Return the attributes that a class adds to those of its bases.

    A description may be in the docstring's Attributes, in `#:` comments above the field, or in a
    string below it.
    """
    node, lines = _definition(kind)
    fields = {x.arg_name: Field("", x.description or "") for x in docstring_of(kind).params}
    for statement, below in zip(node.body, [*node.body[1:], None], strict=True):
        if not isinstance(statement, ast.AnnAssign):
            continue
        name, above = ast.unparse(statement.target), reversed(lines[: statement.lineno - 1])
        comments = takewhile(lambda line: line.startswith("#:"), map(str.strip, above))
        description = " ".join(line.removeprefix("#:") for line in reversed(list(comments)))
        if isinstance(below, ast.Expr):
            description = ast.literal_eval(below.value)
        elif name in fields:
            description = fields[name].description
        fields[name] = Field(_type(statement.annotation), description)
    return fields


def _definition(thing: Any) -> tuple[ast.ClassDef | ast.FunctionDef, list[str]]:
    """Return the syntax tree and the lines of a class or a function."""
    text = textwrap.dedent(inspect.getsource(thing))
    [node] = ast.parse(text).body
    assert isinstance(node, ast.ClassDef | ast.FunctionDef)
    return node, text.splitlines()


def _type(annotation: ast.expr | None) -> str:
    """Return an annotation as text, without the quotes around forward references."""
    assert annotation
    text = ast.unparse(annotation)
    return text.replace("'", '"' if "Literal" in text else "")
