"""Count the characters and lines of a text."""

from typing import Any

from shared.protocol import serve


def count(arguments: dict[str, Any]) -> dict[str, Any]:
    text = arguments["text"]
    return {"characters": len("".join(text.split())), "lines": len(text.splitlines())}


if __name__ == "__main__":
    serve(count)
