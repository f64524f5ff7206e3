"""Holds the real binary against tools that are not ours: run.py FOLDER_OF_BINARIES.

`.ci/run` installs those tools and puts them on PATH.
"""

import sys
import tempfile
import traceback
from pathlib import Path

import browser
import catalog
import clients
import installer
from harness import Harness

CHECKS = [
    browser.the_pages_work_from_a_file_and_a_server_and_run_no_skills_text,
    catalog.the_filter_ranks_and_keeps_the_readers_place,
    catalog.a_skills_page_shows_what_it_may_do_and_where_links_lead,
    catalog.each_install_command_works_as_copied,
    catalog.a_server_has_pages_for_what_is_missing_or_broken,
    clients.python_sdk_reads_every_byte,
    clients.python_sdk_uses_the_example_server,
    clients.python_sdk_uses_the_server_on_an_older_rmcp,
    clients.python_sdk_runs_a_skill_and_its_tokens_are_counted,
    clients.inspector_verifies_the_skills,
    clients.conformance_scenarios_pass,
    installer.the_installer_gets_the_bytes_that_mcp_serves,
    installer.this_repository_lists_exactly_its_authored_skills,
    installer.the_reference_validator_accepts_every_packed_skill,
]


def main() -> int:
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for check in CHECKS:
            print(check.__name__, flush=True)
            try:
                check(Harness(Path(sys.argv[1]).resolve(), Path(scratch)))
            except Exception:  # noqa: BLE001 - one failure must not hide the others
                traceback.print_exc()
                failed += 1
    print(f"interop: {len(CHECKS) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
