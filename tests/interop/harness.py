"""Starts the binary and other people's tools, on loopback and with a scratch home."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
Files = dict[str, bytes]


def files_in(folder: Path) -> Files:
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@dataclass
class Harness:
    binaries: Path
    scratch: Path

    @property
    def skillbake(self) -> str:
        return str(self.binaries / "skillbake")

    def run(self, *command: str | Path, cwd: Path | None = None) -> str:
        home = self.scratch / "home"
        home.mkdir(exist_ok=True)
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "NO_COLOR": "1"}
        env |= {"DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}
        done = subprocess.run(
            command,
            cwd=cwd or home,
            env=env,
            input="",
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    @contextmanager
    def http(self, tree: Path, token: str | None = None, *flags: str) -> Iterator[str]:
        """Serve `tree`, and give the server's address."""
        command = [self.skillbake, "serve", "--http", "0", "--dir", str(tree), *flags]
        env = {"SKILLBAKE_TOKEN": token} if token else {}
        with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                line = next(line for line in server.stderr if line.startswith("listening on "))
                yield line.split()[-1].removesuffix("/mcp")
            finally:
                server.terminate()
