"""The console in a real Chromium."""

import base64
from urllib.parse import urlsplit

from playwright.sync_api import expect

from support.access import ROOT
from support.server import REGION

PATIENCE_MS = 30_000
DROP = """([name, content]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0))], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


expect.set_options(timeout=PATIENCE_MS)


class Console:
    """One browser's visit. `faults` gathers script errors, breaches of the page's policy and foreign requests."""

    def __init__(self, browser, server, **options):
        self.server, self.faults = server, []
        self.context = browser.new_context(**{"viewport": {"width": 1360, "height": 860}, "locale": "en-US"} | options)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("console", self.note_message)
        page.on("request", lambda sent: urlsplit(sent.url).hostname == "127.0.0.1" or self.faults.append(sent.url))
        self.dialog, self.alert = page.get_by_role("dialog"), page.get_by_role("alert")
        self.main, self.editor = page.get_by_role("main"), page.locator(".cm-content")

    def note_message(self, message):
        # Chromium itself adds a style attribute when typing replaces colored text, and the editor redraws it anyway.
        is_from_editing = message.text.startswith("Applying inline style") and "'unsafe-hashes'" in message.text
        if message.type == "error" and not is_from_editing and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def sign_in(self, keys=ROOT.keys):
        """Without the form."""
        proof = dict(zip(["access_key_id", "secret_access_key", "session_token"], keys, strict=False))
        assert self.context.request.post(
            f"{self.server.url}/console/session", data=proof, headers={"x-firn-console": "1"}
        ).ok
        return self

    def open(self, path, region=REGION):
        self.page.goto(f"{self.server.url}/console/{region}/{path}")

    def open_table(self, lake, name, tab="", region=REGION):
        self.open(f"buckets/{lake.name}/namespaces/shop/tables/{name}/{tab}".rstrip("/"), region)

    def open_sql(self, lake):
        self.open(f"sql?catalog=s3tablescatalog/{lake.name}&database=shop")

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.main.get_by_role("link", name=name, exact=True).click()

    def submit(self, button, fields=None):
        """Fills in the open dialog by its labels, and presses its button."""
        for label, text in (fields or {}).items():
            self.dialog.get_by_label(label, exact=True).fill(text)
        self.press(button, self.dialog)

    def confirm(self, button, name):
        self.submit(button, {f"Type {name} to confirm": name})

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def rows(self, table):
        return self.page.get_by_role("table", name=table, exact=True).locator("tbody tr[aria-rowindex]")

    def shows(self, text):
        expect(self.main).to_contain_text(text)

    def fact(self, label):
        return self.page.locator(f'dt:text-is("{label}") + dd')

    def type_sql(self, sql):
        self.editor.click()
        self.page.keyboard.press("Control+A")
        self.page.keyboard.insert_text(sql)

    def run(self, sql):
        self.type_sql(sql)
        expect(self.page.get_by_role("button", name="Run", exact=True)).to_be_enabled()
        before = self.page.url
        self.page.keyboard.press("Control+Enter")
        expect(self.page).not_to_have_url(before)

    def drop_file(self, name, content):
        self.page.get_by_role("heading", level=1).wait_for()
        self.page.evaluate(DROP, [name, base64.b64encode(content).decode()])
