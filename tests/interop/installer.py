"""The `skills` installer and the reference validator."""

import asyncio
import re
import shutil

from clients import ODD, served
from harness import ROOT, Harness, files_in


def the_installer_gets_the_bytes_that_mcp_serves(harness: Harness) -> None:
    tree, pack = harness.scratch / "tree", harness.scratch / "odd-pack"
    shutil.copytree(ODD, tree)
    # Longer than either name field of a tar header.
    long = tree / "alpha" / ("d" * 160) / ("f" * 120 + ".md")
    long.parent.mkdir()
    long.write_text("Far down.\n")
    harness.run(harness.skillbake, "pack", "--dir", tree, "--out", pack, "--site")
    with harness.http(tree) as address:
        over_mcp = asyncio.run(served(f"{address}/mcp", "odd://skills/"))
        for name, source in (("from-folder", str(pack)), ("from-server", address)):
            project = harness.scratch / name
            project.mkdir()
            harness.run(
                "skills",
                "add",
                source,
                "--agent",
                "claude-code",
                "--skill",
                "*",
                "--yes",
                cwd=project,
            )
            assert files_in(project / ".claude/skills") == over_mcp, name


def this_repository_lists_exactly_its_authored_skills(harness: Harness) -> None:
    printed = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", harness.run("skills", "add", ROOT, "--list"))
    listed = re.findall(r"^│ {4}(\S+)$", printed, flags=re.MULTILINE)
    assert sorted(listed) == sorted(path.parent.name for path in ROOT.glob("skills/*/SKILL.md")), (
        printed
    )
    harness.run(harness.skillbake, "verify", "--source", ROOT)


def the_reference_validator_accepts_every_packed_skill(harness: Harness) -> None:
    harness.run(harness.skillbake, "pack", "--out", harness.scratch / "pack")
    skills = list((harness.scratch / "pack/skills").iterdir())
    assert skills
    for skill in skills:
        harness.run("agentskills", "validate", skill)
