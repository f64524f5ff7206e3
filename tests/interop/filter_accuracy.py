"""How often the pages' filter has a right skill among its first three, and how fast it is.

filter_accuracy.py PACK [REQUESTS], for a pack with pages and a file like bench/data/requests.tsv.
"""

import sys
from pathlib import Path

from browser import chromium

TYPE = """query => {
  const box = document.querySelector("input");
  const start = performance.now();
  box.value = query;
  box.dispatchEvent(new Event("input"));
  document.body.offsetHeight;
  const hits = [...document.querySelectorAll(".results a")].slice(0, 3);
  return [performance.now() - start, hits.map((hit) => hit.textContent)];
}"""


def main(pack: Path, requests: Path) -> None:
    lines = [line for line in requests.read_text().splitlines() if not line.startswith("#")]
    with chromium() as browser:
        page = browser.new_page()
        page.goto((pack / "index.html").resolve().as_uri())
        right, typing, clearing = 0, [], []
        for request, skills in (line.split("\t") for line in lines):
            milliseconds, hits = page.evaluate(TYPE, request)
            right += bool(set(hits) & set(skills.replace(",", " ").split()))
            typing.append(milliseconds)
            clearing.append(page.evaluate(TYPE, "")[0])
        size = page.evaluate("document.getElementById('page:index').textContent.length")
    print(f"{right} of {len(lines)} right; the index has {size} characters")
    for job, times in [("typing", typing), ("clearing", clearing)]:
        print(f"{job}: {sorted(times)[len(times) // 2]:.0f} ms, at most {max(times):.0f} ms")


if __name__ == "__main__":
    usual = Path(__file__).resolve().parents[2] / "bench/data/requests.tsv"
    main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else usual)
