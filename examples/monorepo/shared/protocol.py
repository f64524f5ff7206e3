"""One JSON object in, one out."""

import json
import sys
from collections.abc import Callable
from typing import Any


def serve(work: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    """Answer with the result of `work`, which calls no LLM."""
    print(json.dumps({**work(json.load(sys.stdin)), "_usage": {"total_tokens": 0}}))
