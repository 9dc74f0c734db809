"""Training in a process of its own, so that the server stays quick and outlives any failure.

The child is this module. It reads its task as a line of JSON and reports in more of them. It stops
early, and saves, when its input ends, as that does if the server dies.
"""

import _thread
import json
import logging
import os
import re
import signal
import subprocess
import sys
import threading
import time
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import kibitz
from kibitz.errors import KibitzError
from kibitz.files import scratch_folder, writing
from kibitz.machine import own_group, usable_cores

if TYPE_CHECKING:
    from kibitz.model.model import Model
    from kibitz.web.jobs import Job
    from kibitz.web.shelf import Shelf

_POINTS = 200


def run(
    shelf: "Shelf", records: Path, game: str, base: "Model | None", player: str | None,
    minutes: float, job: "Job",
) -> None:  # fmt: skip
    with writing(shelf.folder):
        shelf.folder.mkdir(parents=True, exist_ok=True)
    stem = re.sub(r"\W+", "-", player or "")[:40].strip("-") or f"my-{game}"
    paths = (shelf.folder / f"{stem}-{number}.kibitz" for number in count(1))
    output = next(path for path in paths if not path.exists())
    task: dict[str, Any] = {
        "records": str(records), "output": str(output), "game": game, "player": player,
        "minutes": minutes,
    }  # fmt: skip
    heard: dict[str, list[Any]] = {"points": [], "messages": [], "reports": [], "errors": []}
    result = {"points": heard["points"], "messages": heard["messages"]}
    job.result = lambda: result
    with scratch_folder() as scratch:
        if base:
            base.save(path := scratch / "base.kibitz")
            task |= {"base": str(path), "base_name": base.name}
        code = _listen(task, heard, job)
    if heard["errors"]:
        raise KibitzError(heard["errors"][0])
    if not heard["reports"]:
        job.advance(job.progress)
        raise KibitzError(f"Training ended with code {code}. It may have run out of memory.")
    model = kibitz.load(output)
    made = {"model": shelf.add(model), "saved": str(output), "report": heard["reports"][0]}
    job.result, job.write = lambda: result | made, model.save


def _listen(task: dict[str, Any], heard: dict[str, list[Any]], job: "Job") -> int:
    # In a group of its own, so that Ctrl-C at the server reaches it only as a stop.
    with subprocess.Popen(
        [sys.executable, "-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0,
        **own_group(),
    ) as child:  # fmt: skip
        assert child.stdin and child.stdout
        tasks = child.stdin
        tasks.write(f"{json.dumps(task)}\n".encode())

        def stop_when_asked() -> None:
            while child.poll() is None and not job.stop.wait(0.2):
                pass
            tasks.close()

        threading.Thread(target=stop_when_asked, daemon=True).start()
        for line in child.stdout:
            if line.startswith(b'["'):
                kind, entry = json.loads(line)
                heard[kind].append(entry)
                job.progress = entry["spent"] if kind == "points" else job.progress
    return child.returncode


def _say(kind: str, entry: object) -> None:
    try:
        print(json.dumps([kind, entry]), flush=True)
    except OSError:
        # The server has gone, but the model can still be saved.
        sys.stdout = None


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _say("messages", record.getMessage())


def _stop_at_end_of_input() -> None:
    """On Windows, loading NumPy or its like waits for any read of standard input (numpy issue
    24290). So the pipe is moved away first, since training loads libraries as it goes."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        _thread.interrupt_main()

    threading.Thread(target=wait, daemon=True).start()


def _train(task: dict[str, Any]) -> None:
    # It brings in PyTorch, which the server must do without.
    from kibitz.training.checkpoint import checkpoint_path

    _stop_at_end_of_input()
    due = 0.0

    def tell(step: "kibitz.Progress") -> None:
        nonlocal due
        if time.monotonic() >= due or step.spent == 1:
            due = time.monotonic() + max(60 * task["minutes"] / _POINTS, 0.25)
            _say("points", asdict(step))

    if base := kibitz.load(task["base"]) if "base" in task else None:
        base.name = task["base_name"]
    filters = kibitz.Filters(game=task["game"], player=[task["player"]] if task["player"] else [])
    model = kibitz.train(
        task["records"], task["output"], minutes=task["minutes"], filters=filters,
        from_model=base, threads=usable_cores(), on_progress=tell,
    )  # fmt: skip
    # The page never resumes a run.
    checkpoint_path(Path(task["output"])).unlink(missing_ok=True)
    _say("reports", model.report.as_dict())


def _main() -> None:
    task = json.loads(sys.stdin.buffer.readline())
    signal.signal(signal.SIGINT, signal.default_int_handler)
    logging.getLogger("kibitz").setLevel(logging.INFO)
    logging.getLogger("kibitz").addHandler(_Messages())

    try:
        _train(task)
    except (KibitzError, OSError) as error:
        _say("errors", str(error))
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    _main()
