"""What programs may rely on. A line of surface.txt may be added, but never changed or removed.

`python tests/test_surface.py` adds the new ones.
"""

import dataclasses
import inspect
from pathlib import Path
from tempfile import TemporaryDirectory

import kibitz
from kibitz.cli.main import app
from kibitz.protocols.player_options import _OPTIONS
from kibitz.web.server import application

PINNED = Path(__file__).with_name("surface.txt")
COMMANDS = [name for name in app if not name.startswith("-")]
METHODS = {
    "Model": ["predict", "predict_batch", "encode", "save", "outputs", "info"],
    "Review": ["credit", "lessons", "turning_points"],
    "Coaching": ["puzzles"],
}


def arguments(name, function):
    yield name
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = "keyword" if each.kind == each.KEYWORD_ONLY else f"place {place}"
        default = "" if each.default is each.empty else f"={each.default!r}"
        yield f"{name}({each.name}{default}) {where}"


def python():
    """A result's fields are its JSON keys too."""
    for name in kibitz.__all__:
        thing = getattr(kibitz, name)
        if not inspect.isclass(thing):
            yield from arguments(name, thing)
            continue
        yield name
        if dataclasses.is_dataclass(thing):
            yield from (f"{name}.{each.name}" for each in dataclasses.fields(thing))
        for method in [*METHODS.get(name, []), *["as_dict"] * hasattr(thing, "as_dict")]:
            found = getattr(thing, method)
            yield from (
                arguments(f"{name}.{method}", found) if callable(found) else [f"{name}.{method}"]
            )


def commands():
    for name in COMMANDS:
        for argument in app[name].assemble_argument_collection(
            default_parameter=app.default_parameter
        ):
            yield from (f"kibitz {name} {flag}" for flag in argument.names if flag.startswith("-"))
    yield from (f"PLAYER,{option}=" for option in _OPTIONS)


def routes():
    with TemporaryDirectory() as folder, application([], "127.0.0.1", [], Path(folder)) as served:
        schema = served.openapi()
    for path, methods in schema["paths"].items():
        for method, route in methods.items():
            yield (name := f"{method.upper()} {path}")
            yield from (f"{name} ?{each['name']}" for each in route.get("parameters", []))
            if body := route.get("requestBody"):
                kind = body["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
                yield from (
                    f"{name} {key}" for key in schema["components"]["schemas"][kind]["properties"]
                )


def surface():
    manifest = (f"info MODEL --json {key}" for key in kibitz.load("chess").info)
    return {*python(), *commands(), *routes(), *manifest}


def test_the_public_surface_is_as_pinned():
    pinned, found = set(PINNED.read_text("utf-8").splitlines()), surface()
    assert pinned - found == set(), "These have been released, and must keep working."
    assert found - pinned == set(), "These are new. If they are meant to be public, pin them."


def test_every_command_has_an_example():
    for name in COMMANDS:
        assert f"Example: kibitz {name}" in app[name].default_command.__doc__


def test_shells_can_complete_commands_and_flags():
    assert all(word in app.generate_completion(shell="bash") for word in ("improve", "--minutes"))


if __name__ == "__main__":
    kept = PINNED.read_text("utf-8").splitlines() if PINNED.exists() else []
    PINNED.write_text("".join(f"{line}\n" for line in sorted({*kept, *surface()})), "utf-8")
