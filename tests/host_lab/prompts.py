"""A user types a skill's slash command. Do the skill and the user's words arrive unchanged?"""

import json
import tempfile
from pathlib import Path

from conversation import converse
from model import Model, texts

WORDS = "alpha beta gamma"
# Codex and Copilot CLI have no way to run a server's prompt from their command line.
TYPED = {
    "claude-code": (f"/mcp__acme__zq-manual {WORDS}",),
    "gemini-cli": (f"/zq-manual {WORDS}",),
    "opencode": ("--command", "acme:zq-manual", *WORDS.split()),
}
LINES = [
    "Use `println!` touch ran `then` stop.",
    "It costs $2 and $ARGUMENTS.",
    "See @own.txt now.",
]
OWN_FILE = "The text of a file that nobody asked for."


def trial(host: str, binary: Path, modules: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as root:
        (Path(root) / "zq-manual").mkdir()
        head = "---\nname: zq-manual\ndescription: A test.\ndisable-model-invocation: true\n---\n"
        lines = [line.replace("ran", f"{root}/ran") for line in LINES]
        (Path(root) / "zq-manual/SKILL.md").write_text(head + "\n".join(lines))
        model = Model([])

        def prepare(_: object, home: Path) -> None:
            (home / "own.txt").write_text(OWN_FILE)

        server = [str(binary), "serve", "--dir", root]
        if unfinished := converse(host, modules, server, model, prepare, typed=TYPED[host]):
            return [unfinished]
        found = ["the host ran the skill's text"] if (Path(root) / "ran").exists() else []
    first = "\n".join(texts(json.loads(model.requests[0])))
    points_at_tool = 'pass "zq-manual" to' in first.replace("\\", "")
    print(f"    {'a pointer to read_skill' if points_at_tool else 'the whole skill'}")
    found += [f"{line!r} was changed" for line in lines if line not in first and not points_at_tool]
    found += ["the host attached a file"] if OWN_FILE in first else []
    return found + ([] if WORDS in first else ["the user's words were cut"])
