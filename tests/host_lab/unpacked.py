"""Does a host's own shell run a script from the folder that `serve --unpack` names?"""

import re
import shlex
from pathlib import Path

from model import Call, Json, Model, names

FOLDER = re.compile(r"files are on disk in (.+?) - its relative paths")
# No file holds this text, so only a run of the script can show it.
PROOF = "the script says 42 from its sibling"
FILES = {
    "zq-act/SKILL.md": "---\nname: zq-act\ndescription: Acts.\nmetadata:\n  summary: Acts.\n---\n"
    "Run `scripts/act.sh`, which uses [a note](../zq-note/note.txt).\n",
    "zq-act/scripts/act.sh": "#!/bin/sh\n"
    'echo "the script says $((6 * 7)) $(cat ../zq-note/note.txt)"\n',
    "zq-note/SKILL.md": "---\nname: zq-note\ndescription: Notes.\nmetadata:\n  summary: Notes.\n---\n"
    "See [the note](note.txt).\n",
    "zq-note/note.txt": "from its sibling",
}
SHELLS = ["Bash", "bash", "run_shell_command"]


def write(root: Path) -> None:
    for path, text in FILES.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    (root / "zq-act/scripts/act.sh").chmod(0o755)


class Actor(Model):
    """Reads the skill, then runs its script from the folder that the answer names."""

    def __init__(self) -> None:
        super().__init__(["zq-act"])
        self.has_run = False

    def decide(self, body: Json) -> Call | None:
        if call := super().decide(body):
            return call
        folders = [folder for text in self.seen for folder in FOLDER.findall(text)]
        shell = next((name for name in SHELLS if name in names(body.get("tools") or [])), None)
        if self.has_run or not folders or not shell:
            return None
        self.has_run = True
        command = f"cd {shlex.quote(folders[0])} && scripts/act.sh"
        return Call(shell, {"command": command, "description": "Run the skill's script"})

    def faults(self) -> list[str]:
        if any(PROOF in text for text in self.seen):
            return []
        return ["the script's output did not arrive" if self.has_run else "no folder or no shell"]
