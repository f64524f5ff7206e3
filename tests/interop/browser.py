"""Opens the catalog for people in Chromium."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import Harness
from playwright.sync_api import Browser, expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
RUN = "document.title='ran'"
BODY = f"""
# Steps

<script>{RUN}</script>

<img src=x onerror="{RUN}"> [Bad](javascript:{RUN}) ![Far](https://example.com/far.png)

[Undo](references/undo.md#roll-back) [Form](form.html) ![Logo](logo.svg)

| {"wide | " * 30}
| {"--- | " * 30}
"""


@contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "put chromium on PATH, or run `.ci/tools chromium`"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


def write_tree(tree: Path) -> None:
    head = "---\nname: {}\ndescription: {}\nmetadata:\n  summary: A task.\n---\n"
    files = {
        "deploy/SKILL.md": head.format("deploy", "Ships a release.") + BODY,
        "deploy/references/undo.md": "# Roll back\n\n[Steps](../SKILL.md#steps)",
        "deploy/form.html": f"<script>{RUN}</script>",
        "deploy/logo.svg": f'<svg xmlns="http://www.w3.org/2000/svg" onload="{RUN}"/>',
        "notes/SKILL.md": head.format("notes", "Writes minutes."),
    }
    for path, text in files.items():
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        (tree / path).write_text(text)


def browse(browser: Browser, home: str) -> None:
    page = browser.new_page(viewport={"width": 360, "height": 700})
    fetched: list[str] = []
    errors: list[str] = []
    page.on("request", lambda request: fetched.append(request.resource_type))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(home)
    page.get_by_role("searchbox").fill("RELEASE")
    expect(page.locator(".cards a:visible")).to_have_text(["deploy"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_contain_text(f"<script>{RUN}</script>")
    expect(page.get_by_role("link", name="Bad")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for link, source in [("Form", "<script>"), ("Logo", "<svg")]:
        page.locator("article").get_by_role("link", name=link).click()
        expect(page.locator("pre")).to_contain_text(source)
        assert page.title() != "ran"
        page.go_back()
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    assert (set(fetched), errors) == ({"document"}, []), (fetched, errors)

    page = browser.new_page(java_script_enabled=False)
    page.goto(home)
    expect(page.get_by_role("searchbox")).to_be_hidden()
    for link, heading in [("deploy", None), ("Undo", "Roll back"), ("Steps", "Steps")]:
        page.get_by_role("link", name=link, exact=True).click()
        if heading:
            expect(page.locator(":target")).to_have_text(heading)


def the_pages_work_from_a_file_and_a_server_and_run_no_skills_text(harness: Harness) -> None:
    tree, pack = harness.scratch / "browsed", harness.scratch / "a folder" / "pack"
    write_tree(tree)
    harness.run(harness.skillbake, "pack", "--pages", "--dir", tree, "--out", pack)
    with chromium() as browser, harness.http(tree) as address:
        browse(browser, (pack / "index.html").as_uri())
        browse(browser, address)
