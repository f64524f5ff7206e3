"""What does the model get in real hosts? `.ci/hosts` installs them and runs this.

Each runs with a scratch HOME and an empty environment, in a network namespace with only loopback.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import installed
import plugins
import prompts
import routes
import told
import trees
import unpacked
import verdict
from conversation import converse
from hosts import HOSTS
from model import Model

SCENARIOS = [
    "stdio",
    "shapes",
    "http",
    "wrapped",
    "search",
    "unpack",
    *told.TRIALS,
    "installed",
    "plugin",
    "validate",
    "prompt",
    "routes",
]
# The hosts that the lab lets use their shell without asking.
WITH_SHELL = ["claude-code", "opencode"]
ONLY = {
    "unpack": WITH_SHELL,
    "plugin": list(plugins.VERBS),
    "validate": ["claude-code"],
    "prompt": list(prompts.TYPED),
}
OWN_WORDS = "This server watches Acme's services."


def isolate() -> None:
    """Starts this program again in a network namespace of its own, once."""
    if "HOST_LAB" not in os.environ:
        command = ["unshare", "-rn", sys.executable, *sys.argv]
        os.execvpe("unshare", command, {**os.environ, "HOST_LAB": "1"})
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


@contextmanager
def served(scenario: str, binary: Path, tree: list[str]) -> Iterator[list[str] | str]:
    command = [str(binary), "serve", *tree]
    if scenario == "wrapped":
        yield [str(binary.parent / "examples/wrapped"), tree[1], OWN_WORDS]
    elif scenario == "http":
        with subprocess.Popen(
            [*command, "--http", "0"], stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                assert server.stderr
                yield next(line for line in server.stderr if line.startswith("listening")).split()[
                    -1
                ]
            finally:
                server.terminate()
    else:
        yield command


def trial(scenario: str, host: str, binary: Path, modules: Path, tree: list[str]) -> list[str]:
    skills = json.loads(subprocess.check_output([binary, "list", "--json", *tree]))
    paths = [
        (f"{skill['name']}/{file['path']}", file) for skill in skills for file in skill["files"]
    ]
    reads = [path for path, file in paths if file["size"] and "text" in file["media_type"]]
    model = Model(reads, "chinese steps" if scenario == "search" else None)
    with served(scenario, binary, tree) as server:
        if unfinished := converse(host, modules, server, model):
            return [unfinished]
    # Codex shows one short line of a server at first, so there the names must do.
    wanted = [
        skill["name" if host == "codex" else "summary"] for skill in skills if skill["routed"]
    ]
    if scenario == "search":
        wanted = ["search_skills", *(["checklist"] if host != "copilot-cli" else [])]
    if scenario == "wrapped" and host != "copilot-cli":
        wanted.append(OWN_WORDS)
    first = model.requests[0]
    found = [
        f"{text!r} is not in the first request"
        for text in wanted
        if json.dumps(text, ensure_ascii=False)[1:-1] not in first
    ]
    if scenario == "search" and not any(
        "read_skill:\n- zq-chinese: " in text for text in model.seen
    ):
        found.append("the search's results did not arrive")
    return found + verdict.faults(skills, reads, model.seen)


def act(host: str, binary: Path, modules: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as root:
        unpacked.write(Path(root))
        model = unpacked.Actor()
        server = [str(binary), "serve", "--unpack", "--dir", root]
        unfinished = converse(host, modules, server, model)
    return [unfinished] if unfinished else model.faults()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("modules", type=Path, help="node_modules, with the hosts")
    parser.add_argument("--host", action="append", choices=list(HOSTS))
    parser.add_argument(
        "--scenario",
        action="append",
        choices=[*SCENARIOS, "baked"],
        help="`baked` reads every text file that is built into the binary",
    )
    parser.add_argument(
        "--tree", type=Path, help=f"a tree of your own, for {', '.join(told.TRIALS)}, validate"
    )
    options = parser.parse_args()
    isolate()
    binary, modules, failed = options.binary.resolve(), options.modules.resolve(), False
    for scenario in options.scenario or SCENARIOS:
        hosts = options.host or ONLY.get(scenario, list(HOSTS))
        passed = 0
        with tempfile.TemporaryDirectory() as root:
            documents = trees.SHAPES if scenario == "shapes" else trees.SIZES
            trees.write(Path(root), documents, 'routing = "search"' if scenario == "search" else "")
            tree = [] if scenario == "baked" else ["--dir", root]
            for host in hosts:
                if scenario == "unpack":
                    found = act(host, binary, modules)
                elif scenario == "installed":
                    found = installed.trial(host, binary, modules)
                elif scenario == "plugin":
                    found = plugins.trial(host, binary, modules)
                elif scenario == "prompt":
                    found = prompts.trial(host, binary, modules)
                elif scenario == "routes":
                    found = routes.trial(host, binary, modules)
                elif scenario == "validate":
                    found = plugins.validate(binary, modules, options.tree)
                elif scenario in told.TRIALS:
                    found = told.trial(scenario, host, binary, modules, options.tree)
                else:
                    found = trial(scenario, host, binary, modules, tree)
                print(f"  {host}: {'; '.join(found) or 'passed'}", flush=True)
                passed += not found
        print(f"{scenario}: passed in {passed} of {len(hosts)} hosts", flush=True)
        failed |= passed < len(hosts)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
