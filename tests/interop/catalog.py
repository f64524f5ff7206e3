"""A reader's everyday jobs in the catalog for people, in Chromium."""

import time
from pathlib import Path

from browser import chromium
from harness import Harness
from playwright.sync_api import Page, expect

PHONE = 360
FILLER = "A line of text.\n\n" * 60
GUIDE = f"""
[Bare](#bare) [Custom](#custom) [Loose](#Set-Up) [Login](../login/SKILL.md) ![Big](big.png)

Status: !`git status`

[unused]: hidden-definition

| {"wide | " * 30}
| {"--- | " * 30}
| one<br>two |

{FILLER}<a id="bare"></a>Bare text.

{FILLER}## Title {{#custom}}

{FILLER}## 1. Set up!

{FILLER}"""


def write_skill(folder: Path, description: str, body: str = "", fields: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    head = f"---\nname: {folder.name}\ndescription: {description}\n{fields}---\n"
    (folder / "SKILL.md").write_text(head + body)


def write_tree(tree: Path, has_namesakes: bool = False) -> Path:
    write_skill(tree / "web/guide", "Guides a release.", GUIDE, "allowed-tools: Bash\n")
    write_skill(tree / "web/login", "Signs in.")
    write_skill(
        tree / "ops/papers",
        "Merging PDFs, queries and résumés.",
        "Mind the watermark, a bug and k8s.",
    )
    for number in range(40):
        write_skill(tree / f"ops/task-{number}", f"Merges branch {number}.")
    if has_namesakes:
        write_skill(tree / "ops/login", "Signs in to a machine.")
    (tree / "web/guide/big.png").write_bytes(b"\x89PNG\0" * 300_000)
    (tree / "web/guide/scripts").mkdir()
    (tree / "web/guide/scripts/go.sh").write_text("true\n")
    settings = 'name = "acme"\nsummary_fallback = true\nrouting = "auto"\n'
    (tree / "skills.toml").write_text(settings + 'groups = { web = ["web"], ops = ["ops"] }\n')
    return tree


def pack(harness: Harness, name: str, *flags: str) -> str:
    tree = write_tree(harness.scratch / name, "--plugin" in flags)
    out = harness.scratch / f"{name}'s pack"
    harness.run(harness.skillbake, "pack", "--pages", "--dir", tree, "--out", out, *flags)
    return out.as_uri()


def the_filter_ranks_and_keeps_the_readers_place(harness: Harness) -> None:
    with chromium() as browser:
        page = browser.new_page()
        page.goto(pack(harness, "filtered") + "/index.html")
        box, hits = page.get_by_role("searchbox"), page.locator(".cards a:visible")
        for query in [
            "how do I merge a pdf?",
            "RESUME",
            "query",
            "watermarks",
            "pape",
            "bugs",
            "kubernetes",
        ]:
            box.fill(query)
            expect(hits.first).to_have_text("papers")
        box.fill("zebra")
        expect(page.get_by_text("No skill has any of these words")).to_be_visible()
        box.fill("")
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        box.press_sequentially("merge")
        expect(hits.first).to_be_in_viewport()
        page.reload()
        expect(box).to_have_value("merge")
        last = hits.last.inner_text()
        hits.last.click()
        page.go_back()
        expect(page.locator(":focus")).to_have_text(last)
        expect(page.locator(":focus")).to_be_in_viewport()


def a_skills_page_shows_what_it_may_do_and_where_links_lead(harness: Harness) -> None:
    with chromium() as browser:
        page = browser.new_page(viewport={"width": PHONE, "height": 700})
        page.goto(pack(harness, "read") + "/pages/guide/index.html")
        for power in ["Bash", "git status", "scripts/go.sh"]:
            expect(page.locator(".powers").get_by_text(power)).to_be_in_viewport()
        article = page.locator("article")
        for hidden in ["<a id", "{#custom}", "<br>", "hidden-definition"]:
            assert hidden not in article.inner_text(), hidden
        expect(article).to_contain_text("too large to show")
        assert "gradient" in page.locator("table").evaluate("t => getComputedStyle(t).background")
        page.get_by_role("link", name="3 files").click()
        expect(page.locator("aside")).to_be_in_viewport()
        expect(page.locator("aside li", has_text="scripts/go.sh").locator("wbr")).to_have_count(2)
        for link, place in [("Bare", "Bare text."), ("Custom", "Title"), ("Loose", "1. Set up!")]:
            page.get_by_role("link", name=link).click()
            expect(page.get_by_text(place, exact=True)).to_be_in_viewport()
        page.get_by_text("Source, as the agent reads it").click()
        assert "hidden-definition" in article.inner_text()


def install_as_copied(harness: Harness, page: Page, name: str) -> list[str]:
    row = page.locator("dd", has_text="npx skills add").first
    row.get_by_role("button").press("Enter")
    expect(row.get_by_role("button")).to_have_text("Copied")
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").press("Control+V")
    command = page.locator("textarea").input_value().removeprefix("npx ")
    project = harness.scratch / name
    project.mkdir()
    harness.run("sh", "-c", f"{command} --agent claude-code --yes", cwd=project)
    return sorted(path.name for path in (project / ".claude/skills").iterdir())


def each_install_command_works_as_copied(harness: Harness) -> None:
    with chromium() as browser, harness.http(write_tree(harness.scratch / "served")) as address:
        page = browser.new_page()
        plugins = pack(harness, "plugins", "--plugin")
        for name, home in [("a", pack(harness, "plain")), ("b", plugins), ("c", address)]:
            page.goto(f"{home}/pages/guide/index.html")
            expect(page.locator(".replace:visible")).to_have_count(0)
            assert install_as_copied(harness, page, f"project-{name}") == ["guide", "login"]
        page.goto(f"{plugins}/index.html")
        assert "PLUGIN" not in page.inner_text("main") and "web@acme" in page.inner_text("main")
        page = browser.new_page(java_script_enabled=False)
        page.goto(f"{plugins}/index.html")
        expect(page.get_by_text("FOLDER with the path").first).to_be_visible()


def a_server_has_pages_for_what_is_missing_or_broken(harness: Harness) -> None:
    tree = write_tree(harness.scratch / "watched", has_namesakes=True)
    with chromium() as browser, harness.http(tree, None, "--watch") as address:
        page = browser.new_page()
        page.goto(f"{address}/pages/papers")
        expect(page.locator("main > h1")).to_have_text("papers")
        for path, offered in [("papres", ["papers"]), ("login/", ["ops:login", "web:login"])]:
            response = page.goto(f"{address}/pages/{path}")
            assert response and response.status == 404
            expect(page.locator(".cards a")).to_have_text(offered)
        page.get_by_role("link", name="web:login").click()
        expect(page.locator("main")).to_contain_text("skillbake install --dir . --global web:login")
        page.goto(f"{address}/no/such/thing")
        page.get_by_role("link", name="See all skills").click()
        expect(page.locator("main")).not_to_contain_text("npx skills add")
        (tree / "web/login/SKILL.md").write_text("Broken.")
        deadline = time.monotonic() + 60
        while "last valid version" not in page.inner_text("main"):
            assert time.monotonic() < deadline
            page.reload()
