"""Do the hosts' own plugin commands take a pack, and does Claude Code judge manifests as we do?"""

import json
import subprocess
import tempfile
from pathlib import Path

from conversation import Run, converse
from hosts import HOSTS, Lab
from model import Json, Model, texts

# Each host's word for installing from a marketplace. Gemini CLI takes a plugin's folder instead.
VERBS = {"claude-code": "install", "codex": "add", "copilot-cli": "install", "gemini-cli": ""}
FLAT = ["zq-deploy", "zq-triage"]
GROUPED = ["web/zq-deploy", "data/zq-deploy", "web/zq-style", "zq-loose"]


def write(root: Path, folders: list[str]) -> None:
    for folder in folders:
        (root / folder).mkdir(parents=True)
        (root / folder / "SKILL.md").write_text(
            f"---\nname: {Path(folder).name}\ndescription: The skill in {folder}.\n---\n"
        )
    groups = '[groups]\nweb = ["web"]\ndata = ["data"]\n' if folders is GROUPED else ""
    (root / "skills.toml").write_text(
        f'name = "Acme Lab"\nversion = "1.0.0"\nsummary_fallback = true\n{groups}'
    )


def add(run: Run, host: str, program: str | Path, pack: Path, plugins: list[Json]) -> None:
    if VERBS[host]:
        run(program, "plugin", "marketplace", "add", pack)
    for plugin in plugins:
        if VERBS[host]:
            run(program, "plugin", VERBS[host], f"{plugin['name']}@acme-lab")
        else:
            run(program, "extensions", "install", pack / plugin["source"], "--consent")


def first_request(host: str, binary: Path, modules: Path, pack: Path, plugins: list[Json]) -> str:
    def prepare(run: Run, _: Path) -> None:
        program = HOSTS[host](Lab(modules, pack.parent, "", ["true"]))[0][0]
        add(run, host, program, pack, plugins)

    model = Model([])
    if unfinished := converse(host, modules, [str(binary), "serve"], model, prepare):
        raise RuntimeError(f"{host}: {unfinished}")
    return "\n".join(texts(json.loads(model.requests[0])))


def install(host: str, binary: Path, modules: Path, folders: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        tree, pack = Path(scratch, "tree"), Path(scratch, "pack")
        write(tree, folders)
        subprocess.check_output([binary, "pack", "--plugin", "--dir", tree, "--out", pack])
        market = json.loads((pack / ".claude-plugin/marketplace.json").read_text())
        # Gemini CLI keeps one skill of a name, so there each plugin gets a home of its own.
        homes = [market["plugins"]] if VERBS[host] else [[one] for one in market["plugins"]]
        request = "".join(first_request(host, binary, modules, pack, each) for each in homes)
    # Codex describes no installed skill, but names its plugin.
    marks = {
        folder: folder.replace("/", ":") if host == "codex" else f"The skill in {folder}."
        for folder in folders
    }
    return [f"{folder} is missing" for folder, mark in marks.items() if mark not in request]


def trial(host: str, binary: Path, modules: Path) -> list[str]:
    return [fault for tree in (FLAT, GROUPED) for fault in install(host, binary, modules, tree)]


def validate(binary: Path, modules: Path, tree: Path | None) -> list[str]:
    """A marketplace that Claude Code refuses has a `bad-manifest`, and it takes ours."""
    with tempfile.TemporaryDirectory() as scratch:
        root = tree.resolve() if tree else Path(scratch, "pack")
        if not tree:
            write(Path(scratch, "tree"), GROUPED)
            pack = [str(binary), "pack", "--plugin", "--dir", f"{scratch}/tree", "--out", str(root)]
            subprocess.check_output(pack)
        command, env = HOSTS["claude-code"](Lab(modules, Path(scratch), "", ["true"]))
        theirs = subprocess.run(
            [command[0], "plugin", "validate", root],
            env={**env, "HOME": scratch},
            capture_output=True,
            check=False,
        )
        config = Path(scratch, "skills.toml")
        config.write_text(f"marketplace = '{root}/.claude-plugin/marketplace.json'")
        check = [str(binary), "check", str(root), "--config", str(config), "--format", "github"]
        printed = subprocess.run(check, capture_output=True, text=True, check=False).stdout
    ours = printed.count("[bad-manifest]")
    print(f"    Claude Code {'refuses' if theirs.returncode else 'takes'} it; we find {ours}")
    return ["the verdicts differ"] if theirs.returncode and not (ours and tree) else []
