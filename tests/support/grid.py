"""Types into the editable table, in a browser."""

from playwright.sync_api import expect

PASTE = """(input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


class Grid:
    def __init__(self, visitor, name):
        self.visitor, self.table = visitor, visitor.page.get_by_role("grid", name=name)
        self.table.locator("input").focus()

    def type(self, *keys, delay=0):
        """Text, or the name of a key in angle brackets."""
        keyboard = self.visitor.page.keyboard
        for key in keys:
            keyboard.press(key[1:-1]) if key[0] + key[-1] == "<>" else keyboard.type(key, delay=delay)
        self.settle()

    def paste(self, text):
        self.table.locator("input").evaluate(PASTE, text)
        self.settle()

    def settle(self):
        self.visitor.settle()
        expect(self.table.locator(".sent")).to_have_count(0)

    def marked(self, mark):
        return self.table.locator(f".{mark}").all_text_contents()

    @property
    def rows(self):
        lines = self.table.get_by_role("rowgroup").get_by_role("row")
        return lines.evaluate_all("rows => rows.map(row => [...row.children].map(cell => cell.textContent))")
