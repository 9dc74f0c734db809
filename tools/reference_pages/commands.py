"""The page that lists every command and option.

Cyclopts has a generator of its own, but it repeats the filters under each command, and leaves the
examples as prose.
"""

import inspect
import re
from collections.abc import Iterable, Iterator
from typing import get_args

from cyclopts import Argument

from kibitz.cli.main import app
from reference_pages.markdown import fenced, link, paragraphs, prose, table

_INTRODUCTION = """
This page lists every command of the `kibitz` program, with all its options. `kibitz COMMAND --help`
prints the same text in a terminal. If you are new to kibitz, begin with the tutorials in
[the manual's contents](../README.md). `python tools/reference.py` generates this page from the
program's help texts, so make any correction there.

The commands share a few terms. *Records* are [files of games](records.md), and a *dataset* is a
folder of games that `prepare` has made quick to read. A *model* is a trained network in a `.kibitz`
file, and `chess`, `shogi` and `gomoku` name the *bundled* models that come with kibitz. An
*imitator* is a model that predicts human moves, and an *evaluator* is a small, fast model (an NNUE)
that scores positions for alpha-beta search. A [*player*](players.md) is anything that can choose
moves. A *ply* is one move by one side. *Expected score* is the chance of winning, with a draw
counted as half a win. *FEN* and *SFEN* are the usual one-line texts for a chess and a shogi
position.

In a usage line, square brackets mark what you may leave out. Three dots mark an argument or an
option that you may give more than once. [JSON output](json.md) describes what `--json` prints.
`kibitz --version` prints the version, and `kibitz --install-completion` lets your shell complete
the names of commands and options.

The table lists the commands.
"""
_FILTERS = "Filters"
_ABOUT_FILTERS = """
A *filter* is an option that chooses which games, or which moves within them, a command uses. A game
or move must pass all the filters that you give. To give a filter several values, repeat the option.
The commands {commands} take the filters in this table.
"""
#: The word that stands for an option's value, by the value's type.
_PLACEHOLDERS = {"int": "N", "float": "NUMBER", "str": "TEXT", "Path": "PATH"}
#: This finds the options in a help text. It also matches code spans, so that they are left alone.
_OPTION = re.compile(r"`[^`]*`|(--[a-z]+(?:-[a-z]+)*)")


def blocks() -> Iterator[str]:
    names = [name for name in app if not name.startswith("-")]
    yield "# Commands"
    yield prose(_INTRODUCTION)
    yield table(["Command", "What it does"], ([_link(x), _description(x)[0]] for x in names))
    for name in names:
        yield from _command(name)
    *others, last = (name for name in names if any(map(_is_filter, _arguments(name))))
    yield f"## {_FILTERS}"
    yield prose(
        _ABOUT_FILTERS.format(commands=f"{', '.join(map(_link, others))} and {_link(last)}")
    )
    yield _table(filter(_is_filter, _arguments(last)))


def _command(name: str) -> Iterator[str]:
    *description, example = _description(name)
    arguments = _arguments(name)
    own = [each for each in arguments if not _is_filter(each)]
    yield f"## kibitz {name}"
    yield from (prose(_marked(each)) for each in description)
    yield fenced("text", _usage(name, arguments))
    yield "For example:"
    yield fenced("sh", example.removeprefix("Example: "))
    filters = f", and also the {link('filters', _FILTERS)}" if own != arguments else ""
    yield f"`{name}` takes the arguments in this table{filters}."
    yield _table(own)


def _link(name: str) -> str:
    return link(f"`{name}`", f"kibitz {name}")


def _description(name: str) -> list[str]:
    """Return the paragraphs of a command's help. The last one is its example."""
    return paragraphs((inspect.getdoc(app[name].default_command) or "").partition("Args:")[0])


def _arguments(name: str) -> list[Argument]:
    found = app[name].assemble_argument_collection(
        default_parameter=app.default_parameter, parse_docstring=True
    )
    return [each for each in found if each.show]


def _is_filter(argument: Argument) -> bool:
    # The filters are the only options that are the fields of one parameter.
    return bool(argument.keys)


def _is_option(argument: Argument) -> bool:
    return argument.name.startswith("-")


def _usage(name: str, arguments: list[Argument]) -> str:
    words = [
        _spelt(each, each.name) if each.required else f"[{_spelt(each, each.name)}]"
        for each in arguments
        if each.required or not _is_option(each)
    ]
    has_options = any(_is_option(each) and not each.required for each in arguments)
    return " ".join(["kibitz", name, *words, *["[OPTIONS]"] * has_options])


def _spelt(argument: Argument, name: str) -> str:
    """Return one of an argument's names with a placeholder for its value, as in "--games N"."""
    dots = "..." if argument.token_count()[1] else ""
    if argument.is_flag() or not _is_option(argument):
        return name + dots
    kind = argument.hint
    while inner := get_args(kind):
        kind = inner[0]
    return f"{name} {'CHOICE' if argument.get_choices() else _PLACEHOLDERS[kind.__name__]}{dots}"


def _table(arguments: Iterable[Argument]) -> str:
    rows = ([", ".join(f"`{_spelt(x, name)}`" for name in x.names), _meaning(x)] for x in arguments)
    return table(["Argument", "Meaning"], rows)


def _meaning(argument: Argument) -> str:
    if not argument.parameter.help:
        raise ValueError(f"{argument.name} has no help text.")
    sentences, default = paragraphs(_marked(argument.parameter.help)), argument.field_info.default
    if choices := argument.get_choices():
        sentences.append(f"Choices: {', '.join(f'`{each}`' for each in choices)}.")
    if not argument.is_flag() and default not in (inspect.Parameter.empty, None, "", ()):
        sentences.append(f"Default: `{default}`.")
    return " ".join(sentences)


def _marked(text: str) -> str:
    """Return a help text with the options that it names set as code."""
    return _OPTION.sub(lambda found: f"`{found[1]}`" if found[1] else found[0], text)
