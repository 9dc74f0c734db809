"""The page that lists the public Python API."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any

from docstring_parser import Docstring

import kibitz
from reference_pages.markdown import bullets, fenced, link, prose, table
from reference_pages.source import docstring_of, fields_of, signature_of

_INTRODUCTION = """
This page lists every public function and class of the `kibitz` package, for people who call it
from Python. [The Python guide](../guides/python.md) has examples. Each name is an attribute of
`kibitz`, as in `kibitz.train`. Submodules, and members that are not listed here, may change in any
release. `python tools/reference.py` generates this page from the docstrings, so make any correction
there.

The descriptions share a few terms. A *model* is a trained network, and "chess", "shogi" and
"gomoku" name the *bundled* models that come with kibitz. A model's *heads* are its outputs: the
policy head predicts moves, and the value head predicts results. An *evaluator* is a small, fast
model (an NNUE) that scores positions for alpha-beta search. A *bot* is a model that imitates one
person, and a *teacher* is an engine or model that another model learns from. A *ply* is one move by
one side. *Expected score* is the chance of winning, from 0 to 1, with a draw counted as half a win.
An [*encoding*](networks.md) is a way of turning boards into a network's input arrays. *FEN* and
*SFEN* are the usual one-line texts for a chess and a shogi position.

Some results hold objects whose classes are not listed here, such as the `MoveTally` objects of a
`Coaching`. Their attributes have the names and meanings that [JSON output](json.md) gives for their
keys. [Outputs](outputs.md) gives the rules that every function follows when it writes a file. The
signatures use the type aliases in this table.
"""
_ALIASES = {
    "StrPath": "A path, as a `str` or a `pathlib.Path`",
    "Paths": "One path or several. Each may be a file, folder, archive, dataset, pattern or "
    "account that [holds games](records.md)",
    "ModelLike": "A `Model`, the path of a `.kibitz` file, or the name of a bundled model",
    "PlayerLike": "A `ModelLike`, or text that describes [a player](players.md), such as "
    '`"chess,rating=1500"` or `"cmd:stockfish"`',
    "Split": '`"training"`, `"validation"` or `"all"`',
}
#: The page's sections, each with the subpackages or modules of kibitz whose names it lists.
_SECTIONS = {
    "Games and datasets": ("records", "data"),
    "Training": ("training",),
    "Models and their scores": ("model",),
    "Matches and engines": ("arena", "protocols"),
    "Reviews, reports and puzzles": ("analysis", "reports"),
    "Self-play": ("selfplay",),
    "Experiments": ("experiments",),
    "The browser page": ("web",),
    "Errors": ("errors",),
}
#: The public members of each class, besides `as_dict` and the fields of a dataclass.
_MEMBERS = {
    "Model": ("game", "heads", "info", "predict", "predict_batch", "save", "encode", "outputs"),
    "TrainedModel": ("report",),
    "Review": ("sides", "times", "lessons", "turning_points", "credit"),
    "Coaching": ("puzzles",),
    "Scouting": ("traps",),
    "Exercise": ("board", "goal"),
}
#: A longer signature gets a line for each parameter.
_MAX_SIGNATURE_WIDTH = 88


def blocks() -> Iterator[str]:
    titles = {package: title for title, packages in _SECTIONS.items() for package in packages}
    sections: dict[str, list[str]] = {title: [] for title in _SECTIONS}
    for name in sorted(kibitz.__all__, key=lambda name: (name[0].isupper(), name)):
        sections[titles[getattr(kibitz, name).__module__.split(".")[1]]].append(name)
    yield "# Python API"
    yield prose(_INTRODUCTION)
    yield table(["Type", "What you may pass"], ([f"`{x}`", text] for x, text in _ALIASES.items()))
    yield "The functions and classes are grouped as follows."
    yield bullets(
        f"{link(title, title)}: {', '.join(map(_link, names))}" for title, names in sections.items()
    )
    for title, names in sections.items():
        yield f"## {title}"
        for name in names:
            thing = getattr(kibitz, name)
            yield f"### {_heading(name)}"
            yield from _class(thing) if inspect.isclass(thing) else _function(thing, "kibitz")


def _heading(name: str) -> str:
    # Anchors ignore case, and the word "class" tells `Review` from `review`.
    return f"class `{name}`" if name[0].isupper() else f"`{name}`"


def _link(name: str) -> str:
    return link(f"`{name}`", _heading(name))


def _linked(text: str) -> str:
    """Return a description in which the names of public classes are links."""
    return re.sub(
        r"`([A-Z]\w+)`",
        lambda found: _link(found[1]) if found[1] in kibitz.__all__ else found[0],
        text,
    )


def _function(function: Callable[..., Any], owner: str) -> Iterator[str]:
    (parameters, result), docstring = signature_of(function), docstring_of(function)
    line = f"{owner}.{function.__name__}({', '.join(parameters)}) -> {result}"
    if len(line) > _MAX_SIGNATURE_WIDTH:
        listed = "".join(f"    {each},\n" for each in parameters)
        line = f"{owner}.{function.__name__}(\n{listed}) -> {result}"
    yield fenced("python", line)
    yield prose(_linked(docstring.description or ""))
    yield bullets(f"`{x.arg_name}`: {_linked(x.description or '')}" for x in docstring.params)
    yield from _outcomes(docstring)


def _outcomes(docstring: Docstring) -> Iterator[str]:
    for each in docstring.many_returns:
        verb = "Yields" if each.is_generator else "Returns"
        yield prose(f"**{verb}:** {_linked(each.description or '')}")
    for error in docstring.raises:
        yield prose(_linked(f"**Raises** `{error.type_name}`: {error.description}"))


def _class(kind: type) -> Iterator[str]:
    docstring, base = docstring_of(kind), kind.__bases__[0].__name__
    members = {name: vars(kind).get(name) for name in (*_MEMBERS.get(kind.__name__, ()), "as_dict")}
    yield prose(_linked(docstring.description or ""))
    if base in kibitz.__all__:
        yield f"This class has everything that {_link(base)} has, and adds the following."
    yield bullets(_attributes(kind, members))
    yield from _outcomes(docstring)
    for name, member in members.items():
        if name != "as_dict" and inspect.isfunction(member):
            yield f"#### `{kind.__name__}.{name}`"
            yield from _function(member, kind.__name__)


def _attributes(kind: type, members: dict[str, Any]) -> Iterator[str]:
    """Yield a line for each public field and property of a class, and for its `as_dict`."""
    for name, field in fields_of(kind).items():
        if dataclasses.is_dataclass(kind) or name in members:
            if not field.description:
                raise ValueError(f"{kind.__name__}.{name} has no description.")
            typed = f" (`{field.type}`)" if field.type else ""
            yield f"`{name}`{typed}: {_linked(field.description)}"
    for name, member in members.items():
        if isinstance(member, property) and member.fget:
            # A property reads as an attribute, so its description loses the verb.
            text = (inspect.getdoc(member) or "").removeprefix("Return ")
            yield f"`{name}` (`{signature_of(member.fget)[1]}`): {text[0].upper()}{text[1:]}"
    if members["as_dict"]:
        yield f"`as_dict()`: {inspect.getdoc(members['as_dict'])}"
