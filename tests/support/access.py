"""Run axe-core over our own markup."""

from axe_playwright_python.sync_playwright import Axe

OURS = "[class^=lab-]"


def serious_faults(page, within=OURS):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("ours => axe.run(ours, { resultTypes: ['violations'] })", within)["violations"]
    return [(v["id"], v["nodes"][0]["html"][:200]) for v in found if v["impact"] in ("serious", "critical")]
