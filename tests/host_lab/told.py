"""Which skills is the model told of in its first request?"""

import html
import json
import random
import re
import subprocess
import tempfile
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conversation import Run, converse
from model import Model, texts

INSTRUCTION_FILES = {"claude-code": "CLAUDE.md", "gemini-cli": "GEMINI.md"}
TEXT = "plan check <deploy> roll the user's service & database back when asked 部署 logs"


@dataclass
class Trial:
    host: str
    binary: Path
    modules: Path
    tree: Path

    def report(self, command: str) -> Any:
        words = [str(self.binary), command, "--json", "--dir", str(self.tree)]
        return json.loads(subprocess.check_output(words, stderr=subprocess.DEVNULL))

    def skills(self) -> list[dict[str, Any]]:
        return [skill for skill in self.report("list") if skill["routed"]]

    def forecast(self) -> dict[str, Any]:
        rows: list[dict[str, Any]] = self.report("budget")["hosts"]
        return next(row for row in rows if row["host"] == self.host)

    def first_request(self, is_served: bool, prepare: Callable[[Run, Path], None] | None) -> str:
        tree = ["--dir", str(self.tree)] if is_served else ["--builtin"]
        model = Model([])
        if unfinished := converse(
            self.host, self.modules, [str(self.binary), "serve", *tree], model, prepare
        ):
            raise RuntimeError(f"{self.host}: {unfinished}")
        return "\n".join(texts(json.loads(model.requests[0])))


def write(root: Path, count: int) -> None:
    """So many skills in families, with descriptions of many lengths and no summaries."""
    chance = random.Random(count)
    for number in range(count):
        name = f"zq{int(chance.random() ** 2 * count / 2):03}-skill-{number}"
        description = f"Skill {number}: " + " ".join(
            chance.choices(TEXT.split(), k=chance.randint(15, 90))
        )
        (root / name).mkdir()
        (root / name / "SKILL.md").write_text(
            f'---\nname: {name}\ndescription: "{description}"\n---\n'
        )
    (root / "skills.toml").write_text('routing = "auto"\nsummary_fallback = true\n')


def letters(text: str) -> str:
    """Hosts escape and wrap a description in their own ways, which leave its letters alone."""
    return re.sub(r"[\W_]+", "", html.unescape(re.sub(r"</?(name|description)>", "", text)))


def described(request: str, skills: list[dict[str, Any]], field: str) -> int:
    plain = letters(request)
    return sum(letters(skill["name"]) + letters(skill[field])[:20] in plain for skill in skills)


def auto(trial: Trial) -> list[str]:
    """What `budget` says that the host shows of a served tree is in the request."""
    request, view = trial.first_request(True, None), trial.forecast()
    step, skills = trial.report("budget")["routing"]["step"], trial.skills()
    count = described(request, skills, "summary")
    print(f"    {len(skills)} skills, {step}: {count} described")
    # Claude Code normalises Unicode, and Codex cuts the instructions after the sentence of names.
    wanted = {"description": view["description"], "names": view["instructions"].split(". ")[0]}
    found = [
        f"{step}: the {part} did not arrive"
        for part, text in wanted.items()
        if unicodedata.normalize("NFKC", text) not in unicodedata.normalize("NFKC", request)
    ]
    if step == "lines" and trial.host != "codex" and count < len(skills):
        found.append(f"only {count} of {len(skills)} skills are described")
    return found


def index(trial: Trial) -> list[str]:
    """With the block in its instruction file, the host describes every skill."""
    file = INSTRUCTION_FILES.get(trial.host, "AGENTS.md")
    request = trial.first_request(
        False, lambda run, _: run(trial.binary, "index", file, "--dir", trial.tree)
    )
    skills = trial.skills()
    count = described(request, skills, "summary")
    print(f"    {file}: {count} of {len(skills)} described")
    return [] if count == len(skills) else [f"only {count} of {len(skills)} skills are described"]


def listing(trial: Trial) -> list[str]:
    """`budget` foretells how many installed skills are described, to a tenth of the skills."""
    install = ["install", "--dir", trial.tree, "--agent", trial.host, "--global"]
    request = trial.first_request(False, lambda run, _: run(trial.binary, *install))
    skills, foretold = trial.skills(), trial.forecast()["installed_described"]
    count = described(request, skills, "description")
    print(f"    {len(skills)} skills: {count} described, {foretold} foretold")
    return [] if abs(count - foretold) <= len(skills) / 10 else [f"{count} is not {foretold}"]


# Each trial, and the sizes of its trees. Those of `auto` reach its four steps.
TRIALS: dict[str, tuple[Callable[[Trial], list[str]], list[int]]] = {
    "auto": (auto, [18, 80, 200, 1000]),
    "index": (index, [100]),
    "listing": (listing, [150]),
}


def trial(scenario: str, host: str, binary: Path, modules: Path, tree: Path | None) -> list[str]:
    check, sizes = TRIALS[scenario]
    if tree:
        return check(Trial(host, binary, modules, tree.resolve()))
    found = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as root:
            write(Path(root), size)
            found += check(Trial(host, binary, modules, Path(root)))
    return found
