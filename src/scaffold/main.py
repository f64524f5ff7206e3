#!/usr/bin/env python3
"""Read one JSON object on stdin, and print one on stdout. Logs go to stderr."""

from __future__ import annotations

import json
import sys
from typing import Any


class Usage:
    """Adds up the tokens of every LLM call in this run."""

    def __init__(self) -> None:
        self.last_call: dict[str, Any] = {"total_tokens": 0}
        self.skill_total = 0

    def record(self, model: str, input_tokens: int, output_tokens: int) -> None:
        total = input_tokens + output_tokens
        self.skill_total += total
        self.last_call = {
            "model": model,
            "input_tokens": input_tokens,
            "output_tokens": output_tokens,
            "total_tokens": total,
        }

    def report(self) -> dict[str, Any]:
        return {**self.last_call, "skill_total_tokens": self.skill_total}


def run(arguments: dict[str, Any], usage: Usage) -> dict[str, Any]:
    """Do the skill's work. After each LLM call: usage.record(model, input_tokens, output_tokens)."""
    return {"arguments": arguments}


def main() -> None:
    arguments = json.loads((not sys.stdin.isatty() and sys.stdin.read().strip()) or "{}")
    usage = Usage()
    result: dict[str, Any] = {}
    try:
        result = run(arguments, usage)
    finally:
        # Also after a failure, since those tokens were spent too.
        print(json.dumps({**result, "_usage": usage.report()}))


if __name__ == "__main__":
    main()
