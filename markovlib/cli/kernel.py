"""A Jupyter kernel that runs a student's code, and may hang or die without taking us with it."""

import ast
import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty
from threading import Event
from typing import Any

from markovlib.exercises.checker import Verdict, worksheet

POLL = 0.2  # seconds between looks at whether the kernel is alive
STARTUP = 120  # seconds
# Nobody sees the plots, and several kernels share the cores.
ENVIRONMENT = {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1", "MARKOVLIB_QUIET": "1"}


class Lost(Exception):
    """The kernel hangs or has died."""


class Stopped(Exception):
    """The marking was interrupted."""


def call(function: str, *arguments: object) -> str:
    """Code that calls a function of `examiner`, whatever names the student has defined."""
    examiner = "__import__('markovlib.cli.examiner').cli.examiner"
    return f"{examiner}.{function}(*__import__('json').loads({json.dumps(arguments)!r}))"


class Kernel:
    def __init__(self, client: Any, stop: Event) -> None:
        self._client, self._stop = client, stop

    def run(self, source: str, timeout: float = STARTUP) -> str | None:
        """Run some code. Returns the error that it raised, if any."""
        reply = self._request(source, timeout)
        if reply["status"] != "error":
            return None
        message = re.sub(r" \(\d+\.py, line \d+\)$", "", reply["evalue"])  # IPython's own file
        return f"{reply['ename']}: {message}".removesuffix(": ")

    def new_verdicts(self) -> dict[str, Verdict]:
        """What `check` has said since we last asked, for each exercise."""
        reply = self._request("", STARTUP, user_expressions={"it": call("new_verdicts")})
        try:
            text = ast.literal_eval(reply["user_expressions"]["it"]["data"]["text/plain"])
            given = json.loads(text).items()
            return {id: (worksheet.Marked if "marks" in v else Verdict)(**v) for id, v in given}
        except (KeyError, SyntaxError, TypeError, ValueError):
            raise Lost("left the kernel unable to report") from None

    def _request(self, source: str, timeout: float, **options: Any) -> Any:
        options |= {"silent": True, "allow_stdin": False, "stop_on_error": False}
        sent = self._client.execute(source, **options)
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            if self._stop.is_set():
                raise Stopped
            try:
                reply = self._client.get_shell_msg(timeout=POLL)
            except Empty:
                if not self._client.is_alive():
                    raise Lost("ended the kernel") from None
                continue
            if reply["parent_header"].get("msg_id") == sent:
                return reply["content"]
        raise Lost(f"did not finish in {timeout:g} s")


@contextmanager
def started(folder: Path, stop: Event) -> Iterator[Kernel]:
    """A new kernel that works in `folder`, until `stop` is set."""
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import KernelManager

    # With no kernel folders to search, "python3" is this interpreter, which has markovlib.
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(
        cwd=folder,
        env=os.environ | ENVIRONMENT,
        extra_arguments=["--HistoryManager.enabled=False"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    client = manager.client()
    try:
        client.start_channels(hb=False)
        try:
            client.wait_for_ready(timeout=STARTUP)
            client.iopub_channel.stop()  # outputs are not needed, and a flood would fill memory
            if error := (python := Kernel(client, stop)).run(call("prepare")):
                raise RuntimeError(error)
        except (RuntimeError, Lost) as error:
            raise OSError(f"Python did not start: {error}.") from None
        yield python
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
