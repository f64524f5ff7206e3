"""The trees that the lab serves. Each passes `check`."""

from pathlib import Path

PROSE = "Check the release notes, then run the migration with care.\n"
# path: (characters, what follows each numbered mark)
Documents = dict[str, tuple[int, str]]

SIZES: Documents = {
    "brief/SKILL.md": (8_000, PROSE),
    "brief/references/api.md": (250_000, PROSE),
    "lengthy/SKILL.md": (45_000, PROSE),
    "chinese/SKILL.md": (20_000, "部署之前请先检查发布说明然后小心地执行数据库迁移并确认结果\n"),
    "checklist/SKILL.md": (30_000, "x\n"),
}
SHAPES: Documents = {
    "shapes/SKILL.md": (100, PROSE),
    "shapes/one-line.md": (120_000, "y" * 50),
    "shapes/escapes.md": (60_000, '"\\"\t\\\\"""\\\r\n'),
    "shapes/emoji.md": (40_000, "😀🎉👩‍🔧" * 5),
    "shapes/chinese.md": (55_000, "请先检查发布说明然后执行迁移" * 4 + "\n"),
    "crowded/SKILL.md": (15_000, PROSE),
}
# With its SKILL.md, as many files as a skill may have. They are listed, and not read.
CROWD = [f"crowded/references/{'long-name-' * 9}{number}.md" for number in range(511)]


def write(root: Path, documents: Documents, settings: str = "") -> None:
    for path, (size, filler) in documents.items():
        name = path.split("/")[0]
        summary = f"Use when a release needs the {name} steps."
        head = f"---\nname: zq-{name}\ndescription: A test.\nmetadata:\n  summary: {summary}\n---\n"
        body = "".join(f"L{line:05} {filler}" for line in range(size // (len(filler) + 7)))
        file = root / f"zq-{path}"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(((head if path.endswith("/SKILL.md") else "") + body).encode())
    for path in CROWD if documents is SHAPES else []:
        (root / f"zq-{path}").parent.mkdir(exist_ok=True)
        (root / f"zq-{path}").write_text("")
    (root / "skills.toml").write_text(f'{settings}\n[rules]\nlong-document = "allow"\n')
