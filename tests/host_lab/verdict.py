"""Holds what a model received against the files."""

import hashlib
import re
from typing import Any

PAGE = re.compile(
    r"\[\w*read_skill: (\S+) path=([^\n]+) bytes=\d+ uri=\S+\](?: \[from byte (\d+)\]| \[in [^\]]+\])?\n\n"
)
MORE = re.compile(r"\n\n\[more: pass [^\n]+#from=(\d+) to \w*read_skill\]")


def is_whole(path: str, file: dict[str, Any], seen: set[str]) -> bool:
    """Whether the pages that arrived join to the digest that `list --json` gives."""
    pages: dict[int, list[bytes]] = {}
    for text in seen:
        if (head := PAGE.search(text)) and f"{head[1]}/{head[2]}" == path:
            start, more = int(head[3] or 0), MORE.search(text, head.end())
            end = min(int(more[1]), file["size"]) if more else file["size"]
            # Some hosts trim a result's last line end.
            content = (text[head.end() :] + "\n").encode()[: end - start]
            pages.setdefault(start, []).append(content)
    joined = b""
    while len(joined) < file["size"] and (page := max(pages.get(len(joined), [b""]), key=len)):
        joined += page
    return bool(pages) and hashlib.sha256(joined).hexdigest() == file["sha256"]


def faults(skills: list[dict[str, Any]], reads: list[str], seen: set[str]) -> list[str]:
    files = {f"{skill['name']}/{file['path']}": file for skill in skills for file in skill["files"]}
    found = [f"{path} is not whole" for path in reads if not is_whole(path, files[path], seen)]
    lines = {line for text in seen for line in text.splitlines()}
    unlisted = [
        path for path in files if not path.endswith("/SKILL.md") and f"- {path}" not in lines
    ]
    return found + ([f"{len(unlisted)} files are in no footer"] if unlisted else [])
