"""Does a host's own tool give the model an installed file whole, exactly when `budget` says so?"""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import trees
from conversation import Run, converse
from model import Call, Json, Model, names

# Sizes on either side of each host's limits.
DOCUMENTS: trees.Documents = {
    **{f"s{size}/SKILL.md": (size * 1000, trees.PROSE) for size in (38, 43, 49, 54, 63, 68)},
    "lines/SKILL.md": (2100 * 9, "x\n"),
    "files/SKILL.md": (100, trees.PROSE),
    **{
        f"files/references/{size}.md": (size * 1000, trees.PROSE)
        for size in (19, 22, 38, 43, 49, 54, 63, 68, 85, 115)
    },
    "files/references/lines.md": (2100 * 9, "x\n"),
    "files/references/one-line.md": (3000, "y" * 50),
}
# The tool that loads a skill and the one that reads a file, each with its argument.
TOOLS = {
    "claude-code": (("Skill", "skill"), ("Read", "file_path")),
    "gemini-cli": (("activate_skill", "name"), ("read_file", "file_path")),
    "copilot-cli": (("skill", "skill"), ("view", "path")),
    "opencode": (("skill", "name"), ("read", "filePath")),
}
FLAGS = {
    "claude-code": ("--allowedTools", "Skill,Read"),
    "gemini-cli": ("--approval-mode", "yolo"),
    "copilot-cli": ("--allow-tool", "skill"),
}
# One conversation reads no more than this, so that no host drops earlier results to save room.
BATCH_BYTES = 130_000


class Reader(Model):
    """Reads each of `reads` once, with the host's own tools."""

    def __init__(self, host: str, reads: list[str]) -> None:
        super().__init__([])
        self.host, self.left, self.folder = host, list(reads), Path()

    def decide(self, body: Json) -> Call | None:
        before = len(self.requests)
        super().decide(body)
        if len(self.requests) == before or not self.left:
            return None
        path = self.left.pop(0)
        name, _, within = path.partition("/")
        if self.host == "codex":
            tools = [tool for item in body.get("input") or [] for tool in item.get("tools", [])]
            command = json.dumps({"cmd": f"cat {self.folder / path}"})
            code = f"text((await tools.exec_command({command})).output)"
            return Call("exec", code, names([*body.get("tools", []), *tools]).get("exec"))
        tool, argument = TOOLS[self.host][within != "SKILL.md"]
        return Call(tool, {argument: name if within == "SKILL.md" else str(self.folder / path)})


def read(host: str, binary: Path, modules: Path, root: str, paths: list[str]) -> set[str]:
    """Those of `paths` that arrive whole."""
    model = Reader(host, paths)

    def install(run: Run, home: Path) -> None:
        run(binary, "install", "--dir", root, "--agent", host)
        model.folder = home / (".claude" if host == "claude-code" else ".agents") / "skills"

    server = [str(binary), "serve", "--builtin"]
    unfinished = converse(host, modules, server, model, install, FLAGS.get(host, ()))
    if unfinished or model.left:
        raise RuntimeError(f"{host}: {unfinished or 'it stopped early'}")
    arrived = set(re.findall(r"M\d+L\d{5}", "".join(model.seen)))
    marks = {path: set(re.findall(r"M\d+L\d{5}", Path(root, path).read_text())) for path in paths}
    return {path for path in paths if marks[path] <= arrived}


def trial(host: str, binary: Path, modules: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as root:
        trees.write(Path(root), DOCUMENTS)
        batches: list[list[str]] = [[]]
        for number, path in enumerate(f"zq-{path}" for path in DOCUMENTS):
            # Each file gets marks of its own, in the room of the old ones.
            file = Path(root, path)
            file.write_text(re.sub(r"L(\d{5}) (Check)?", rf"M{number:02}L\1 ", file.read_text()))
            if (
                sum(Path(root, other).stat().st_size for other in [*batches[-1], path])
                > BATCH_BYTES
            ):
                batches.append([])
            batches[-1].append(path)
        report = json.loads(subprocess.check_output([binary, "budget", "--json", "--dir", root]))
        cut = next(row["installed_cut"] for row in report["hosts"] if row["host"] == host)
        whole = {path for batch in batches for path in read(host, binary, modules, root, batch)}
    print(f"    {len(whole)} of {len(DOCUMENTS)} files arrive whole")
    return [
        f"{path} is {'whole' if path in whole else 'cut'}, against the forecast"
        for batch in batches
        for path in batch
        if (path in whole) == (path in cut)
    ]
