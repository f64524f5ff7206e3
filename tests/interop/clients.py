"""The official Python SDK, the Inspector and the conformance suite."""

import asyncio
import base64
import json
from pathlib import Path
from urllib.parse import unquote

from harness import ROOT, Files, Harness, files_in
from mcp import Client, StdioServerParameters
from mcp.types import Implementation, TextContent, TextResourceContents

ODD = ROOT / "tests/fixtures/odd"
# Each scenario that needs none of the suite's own fixtures, and how many checks it passes.
SCENARIOS = {
    ("sep-2640-skills-directory", None): 7,
    ("sep-2640-skills-enumeration", None): 32,
    # A sixth, sep-2640-meta-prefix, warns of the unprefixed `ttlMs` and `cacheScope` in `_meta`.
    ("sep-2640-skills-manifest", None): 5,
    ("server-initialize", "2025-11-25"): 2,
    ("ping", "2025-11-25"): 2,
    ("tools-list", "2025-11-25"): 3,
    ("tools-list", "2026-07-28"): 3,
    ("resources-list", "2025-11-25"): 2,
    ("resources-list", "2026-07-28"): 2,
    ("caching", "2026-07-28"): 8,
    ("sep-2164-resource-not-found", "2026-07-28"): 4,
    ("dns-rebinding-protection", "2025-11-25"): 2,
    ("dns-rebinding-protection", "2026-07-28"): 2,
    ("http-header-validation", "2026-07-28"): 14,
}


async def call(client: Client, tool: str, **arguments: str) -> str:
    result = await client.call_tool(tool, arguments)
    [block] = result.content
    assert isinstance(block, TextContent) and not result.is_error, result
    return block.text


async def served(server: StdioServerParameters | str, prefix: str, mode: str = "auto") -> Files:
    """Every file by way of the resources, each text also held against the tool."""
    files = {}
    async with Client(server, mode=mode) as client:
        assert (client.protocol_version == "2026-07-28") == (mode == "auto")
        for resource in (await client.list_resources()).resources:
            path = unquote(resource.uri.removeprefix(prefix))
            [content] = (await client.read_resource(resource.uri)).contents
            if isinstance(content, TextResourceContents):
                files[path] = content.text.encode()
                for request in (path, resource.uri):
                    body = (await call(client, "read_skill", skill_name=request)).split("]\n\n", 1)[
                        1
                    ]
                    assert body.split("\n\nTo read a file of this skill")[0] == content.text, path
            else:
                files[path] = base64.b64decode(content.blob)
    return files


def python_sdk_reads_every_byte(harness: Harness) -> None:
    on_disk = {path.removeprefix("team/"): data for path, data in files_in(ODD).items()}
    del on_disk["skills.toml"], on_disk["alpha/evals/notes.md"]
    stdio = StdioServerParameters(command=harness.skillbake, args=["serve", "--dir", str(ODD)])
    with harness.http(ODD) as address:
        for mode in ("auto", "legacy"):
            assert asyncio.run(served(stdio, "odd://skills/", mode)) == on_disk
            assert asyncio.run(served(f"{address}/mcp", "odd://skills/", mode)) == on_disk


def python_sdk_uses_the_example_server(harness: Harness) -> None:
    async def session(name: str) -> str:
        server = StdioServerParameters(command=str(harness.binaries / "acme-server"))
        async with Client(server, client_info=Implementation(name=name, version="1")) as client:
            cited = (await call(client, "status")).split()[-1].removesuffix(".")
            assert "uri=acme://runbooks/" in await call(client, "read_skill", skill_name=cited)
            return str((await client.list_tools()).tools)

    assert "editor-tips" in asyncio.run(session("acme-editor"))
    assert "editor-tips" not in asyncio.run(session("other"))


def python_sdk_uses_the_server_on_an_older_rmcp(harness: Harness) -> None:
    async def session() -> str:
        server = StdioServerParameters(command=str(harness.binaries / "acme-older-server"))
        async with Client(server, mode="legacy") as client:
            assert "acme-deploy" in str((await client.list_tools()).tools)
            assert await call(client, "health") == "All services are up."
            return await call(client, "read_skill", skill_name="acme-deploy")

    assert "name: acme-deploy" in asyncio.run(session())


def python_sdk_runs_a_skill_and_its_tokens_are_counted(harness: Harness) -> None:
    ledger = str(harness.scratch / "ledger")
    flags = ["--dir", str(ROOT / "examples/monorepo/skills"), "--ledger", ledger]
    server = StdioServerParameters(
        command=harness.skillbake,
        args=["serve", "--allow-run", "mcp-word-count", *flags],
        env={"HOME": str(harness.scratch)},
    )

    async def session(mode: str) -> int:
        async with Client(server, mode=mode) as client:
            wrong = await client.call_tool("run_skill", {"skill_name": "mcp-word-count"})
            assert wrong.is_error and "text" in str(wrong.content)
            given = {"skill_name": "mcp-word-count", "arguments": {"text": "a b\nc"}}
            [block] = (await client.call_tool("run_skill", given)).content
            assert isinstance(block, TextContent) and '"lines": 2' in block.text, block
            return int(json.loads(block.text)["_usage"]["total_tokens"])

    spent = sum(asyncio.run(session(mode)) for mode in ("auto", "legacy"))
    usage = json.loads(harness.run(harness.skillbake, "usage", "--json", "--ledger", ledger))
    total = usage["by_skill"]["mcp-word-count"]
    assert (total["tokens"], total["runs"], total["unreported"]) == (spent, 2, 0), usage


def inspector_verifies_the_skills(harness: Harness) -> None:
    with harness.http(ODD, token="s3cret") as address:
        token = ("--header", "Authorization: Bearer s3cret")
        for target in ((harness.skillbake, "serve"), (f"{address}/mcp", *token)):
            printed = harness.run(
                "mcp-inspector", "--cli", *target, "--method", "skills/list", "--verify"
            )
            reports = [json.loads(line) for line in printed.splitlines()]
            statuses = {file["status"] for report in reports for file in report["files"]}
            assert len(reports) >= 3 and statuses == {"verified"}, printed


def conformance_scenarios_pass(harness: Harness) -> None:
    shortfalls = []
    with harness.http(ROOT / "skills") as address:
        for (scenario, version), expected in SCENARIOS.items():
            out = harness.scratch / f"{scenario}-{version}"
            flags: list[str | Path] = ["--spec-version", version] if version else []
            flags += ["--url", f"{address}/mcp", "--scenario", scenario, "--output-dir", out]
            harness.run("conformance", "server", *flags)
            [results] = out.rglob("checks.json")
            checks = json.loads(results.read_text())
            passed = sum(check["status"] == "SUCCESS" for check in checks)
            others = [
                f"{check['id']}: {check['status']}"
                for check in checks
                if check["status"] != "SUCCESS"
            ]
            print(f"  {scenario} {version or ''}: {passed} checks passed", *others)
            if passed != expected or any(
                check["status"] in ("FAILURE", "SKIPPED") for check in checks
            ):
                shortfalls.append(scenario)
    assert not shortfalls, shortfalls
