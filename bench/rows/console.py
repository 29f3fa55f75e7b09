"""How long the web console takes to show large things."""

import statistics
import time
from collections.abc import Callable

from playwright.sync_api import Page

from bench.catalog import BUCKET, NAMESPACE, Catalog
from bench.client.browser import CHROMIUM, chromium
from bench.client.signing import ACCESS_KEY_ID, HOST, REGION, SECRET_ACCESS_KEY
from bench.client.traffic import run_clients
from bench.errors import BenchError
from bench.figures import MILLISECONDS, Figure, Reading, ValueAtMost
from bench.run import Run
from bench.table import AppendedTable

SUMMARY = "the console in Chromium, with 10,000 tables, 10,000 snapshots and 100,000 rows (Firn only)"
ROWS = "SELECT a * 1000 + b, uuid(), random() FROM UNNEST(sequence(0, 99)) s(a), UNNEST(sequence(1, 1000)) t(b)"
HAS_TEXT = "(text) => document.querySelector('main')?.textContent.includes(text)"
SCROLL = """async () => {
  const grid = document.querySelector(".grid"), start = performance.now();
  for (let step = 1; step <= 50; ++step) {
    grid.scrollTop = (grid.scrollHeight * step) / 50;
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - start) / 50;
}"""


def measure(run: Run) -> list[Figure]:
    if not run.includes("firn"):
        return []
    if not CHROMIUM:
        raise BenchError("this row needs Chromium")
    many = run.size(full=10_000, quick=1000)
    with run.firn("--automatic-maintenance", "false") as server, chromium() as browser:
        catalog = Catalog(server)
        AppendedTable(catalog, "long").grow(many)
        names = [f"table_{number}" for number in range(1, many)]
        run_clients(server.port, [map(catalog.create_request, names[client::8]) for client in range(8)])
        # The policy would forbid the script that waits for a text.
        page, root = browser.new_page(locale="en-US", bypass_csp=True), f"http://{HOST}:{server.port}/console"
        key = {"access_key_id": ACCESS_KEY_ID, "secret_access_key": SECRET_ACCESS_KEY}
        page.request.post(f"{root}/session", data=key, headers={"x-firn-console": "1"})
        bucket, shown = f"{root}/{REGION}/buckets/{BUCKET}", f"{many:,} of {many:,}"

        def query() -> None:
            page.goto(f"{root}/{REGION}/sql?sql={ROWS}")
            page.get_by_role("button", name="Run").click()

        def search() -> None:
            for text in "", "long":
                page.get_by_role("searchbox").fill(text)

        snapshots = f"{bucket}/namespaces/{NAMESPACE}/tables/long/snapshots"
        times = {
            f"opening {many:,} tables": (_median_ms(page, lambda: page.goto(bucket), shown), 2000),
            "clearing a search, and searching": (_median_ms(page, search, f"1 of {many:,}"), 300),
            f"opening {many:,} snapshots": (_median_ms(page, lambda: page.goto(snapshots), shown), 2000),
            "opening SQL, until the first rows": (_median_ms(page, query, "Succeeded"), 2000),
            "the same, until all 100,000": (_median_ms(page, query, "Succeeded100,000 rows"), 10_000),
            "a jump through them": (page.evaluate(SCROLL), 50),
        }
    return [
        Figure(label, MILLISECONDS, Reading(ms), None, "", ValueAtMost(most)) for label, (ms, most) in times.items()
    ]


def _median_ms(page: Page, act: Callable[[], object], text: str) -> float:
    seconds = []
    for _ in range(5):
        start = time.perf_counter()
        act()
        page.wait_for_function(HAS_TEXT, arg=text)
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)
