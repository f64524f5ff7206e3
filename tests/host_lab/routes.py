"""Does a long skill arrive whole on each route to a model, unless `budget` says that it is cut?"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import installed
import plugins
import trees
from conversation import Run, converse
from hosts import HOSTS, Lab
from model import Model

SKILL = "zq-long"
# One size is under every limit of the table of hosts, and one is over them all.
SIZES = (30_000, 90_000)
# What a user types to invoke the skill. A host that is missing takes none on its command line.
TYPED: dict[str, dict[str, tuple[str, ...]]] = {
    "served": {
        "claude-code": (f"/mcp__acme__{SKILL}",),
        "gemini-cli": (f"/{SKILL} go",),
        "opencode": ("--command", f"acme:{SKILL}", "go"),
    },
    "installed": {
        "claude-code": (f"/{SKILL}",),
        "codex": (f"${SKILL}",),
        "opencode": ("--command", SKILL, "go"),
    },
    "plugin": {
        "claude-code": (f"/acme-lab:{SKILL}",),
        "codex": (f"$acme-lab:{SKILL}",),
    },
}
MARK = re.compile(r"L\d{5}")


def share(host: str, binary: Path, modules: Path, root: Path, route: str, by_user: bool) -> float:
    """How much of the skill reaches the model."""
    # OpenCode would rewrite a prompt's text, so its prompt only points the model to read_skill.
    is_pointer = by_user and (route, host) == ("served", "opencode")
    model = Model([SKILL] if is_pointer or (route == "served" and not by_user) else [])
    if route != "served" and not by_user:
        model = installed.Reader(host, [f"{SKILL}/SKILL.md"])

    def prepare(run: Run, home: Path) -> None:
        if route == "installed":
            run(binary, "install", "--dir", root / "tree", "--agent", host)
        if route == "plugin":
            program = HOSTS[host](Lab(modules, root, "", ["true"]))[0][0]
            plugins.add(run, host, program, root / "pack", [{"name": "acme-lab", "source": "./"}])
        if isinstance(model, installed.Reader):
            model.folder = next(home.rglob(f"{SKILL}/SKILL.md"), root / "x/y").parent.parent

    tree = ["--dir", str(root / "tree")] if route == "served" else ["--builtin"]
    typed = TYPED[route][host] if by_user else ("go",)
    flags = () if route == "served" else installed.FLAGS.get(host, ())
    server = [str(binary), "serve", *tree]
    if unfinished := converse(host, modules, server, model, prepare, flags, typed):
        raise RuntimeError(f"{host}: {unfinished}")
    marks = set(MARK.findall((root / "tree" / SKILL / "SKILL.md").read_text()))
    return len(marks & set(MARK.findall("".join(model.seen)))) / len(marks)


def trial(host: str, binary: Path, modules: Path) -> list[str]:
    routes = [route for route in TYPED if route != "plugin" or host in plugins.VERBS]
    ways = [(route, by_user) for route in routes for by_user in (False, True)]
    faults = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            settings = 'name = "acme-lab"\nprompts = "all"'
            trees.write(root / "tree", {"long/SKILL.md": (size, trees.PROSE)}, settings)
            tree = ["--dir", str(root / "tree")]
            subprocess.check_output([binary, "pack", "--plugin", *tree, "--out", root / "pack"])
            report = json.loads(subprocess.check_output([binary, "budget", "--json", *tree]))
            forecast = next(row["installed_cut"] for row in report["hosts"] if row["host"] == host)
            for route, by_user in ways:
                if by_user and host not in TYPED[route]:
                    continue
                arrived = share(host, binary, modules, root, route, by_user)
                line = f"{size} bytes, {route}, by the {'user' if by_user else 'model'}"
                print(f"    {line}: {arrived:.0%}", flush=True)
                if arrived == 0 or (arrived < 1 and (route == "served" or not forecast)):
                    faults.append(f"{line}: cut without a word")
    return faults
