"""Describe this interpreter, and say which of the given requirements it lacks.

Usage: probe.py SCRIPTS_FOLDER [REQUIREMENT...]. Prints one JSON object.
"""

from __future__ import annotations

import importlib.machinery
import importlib.metadata
import importlib.util
import json
import os
import re
import sys
import sysconfig


def name_of(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement, maxsplit=1)[0]


def is_built_in(name: str) -> bool:
    module = name.split(".")[0]
    if name.lower() in ("python", "python3") or module in sys.builtin_module_names:
        return True
    if hasattr(sys, "stdlib_module_names"):
        return module in sys.stdlib_module_names
    # Before 3.10 there is no list, so look where the library lies.
    library = sysconfig.get_path("stdlib")
    folders = [library, os.path.join(library, "lib-dynload"), os.path.join(sys.base_prefix, "DLLs")]
    return bool(module and importlib.machinery.PathFinder.find_spec(module, folders))


def is_present(name: str) -> bool:
    """Trees list package names (PyYAML) as well as import names (google.auth)."""
    try:
        return bool(importlib.metadata.distribution(name))
    except (importlib.metadata.PackageNotFoundError, ValueError):
        pass
    try:
        return importlib.util.find_spec(name.replace("-", "_")) is not None
    except (ImportError, ValueError):
        return False


def main() -> None:
    sys.path[0] = sys.argv[1]
    packages = [text for text in sys.argv[2:] if not is_built_in(name_of(text))]
    # Only an installer can tell whether a requirement with a marker applies here.
    unconditional = [text for text in packages if ";" not in text]
    missing = [text for text in unconditional if not is_present(name_of(text))]
    interpreter = f"{sys.base_prefix} {sys.version}"
    # On a line of its own, since looking for a module may run code that prints.
    print("\n" + json.dumps({"interpreter": interpreter, "packages": packages, "missing": missing}))


if __name__ == "__main__":
    main()
