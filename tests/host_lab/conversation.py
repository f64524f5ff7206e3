"""Runs one host against the scripted model, in a scratch home."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from hosts import HOSTS, Lab
from model import Model

# Runs a command in the scratch home, before the host starts.
Run = Callable[..., None]


def converse(
    host: str,
    modules: Path,
    server: list[str] | str,
    model: Model,
    prepare: Callable[[Run, Path], None] | None = None,
    flags: tuple[str, ...] = (),
    typed: tuple[str, ...] = ("go",),
) -> str | None:
    """Lets the host and the model talk, and says why if they did not finish."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        url = f"http://127.0.0.1:{model.server_port}"
        command, env = HOSTS[host](Lab(modules, Path(home), url, server))
        node = Path(shutil.which("node") or "node").parent
        env |= {"HOME": home, "PATH": f"{node}:/usr/bin:/bin", "DO_NOT_TRACK": "1"}

        def start(*words: str | Path) -> subprocess.CompletedProcess[str]:
            return subprocess.run(
                words,
                cwd=home,
                env=env,
                input="",
                capture_output=True,
                text=True,
                timeout=300,
                check=False,
            )

        def run(*words: str | Path) -> None:
            if (done := start(*words)).returncode:
                raise RuntimeError(f"{words} failed: {done.stderr[-300:]}")

        if prepare:
            prepare(run, Path(home))
        words = [new for word in command for new in (typed if word == "go" else (word,))]
        done = start(*words, *flags)
    model.shutdown()
    if model.requests and not model.reads:
        return None
    return f"the trial did not finish (status {done.returncode}): {done.stderr[-300:]}"
