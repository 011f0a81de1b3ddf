"""When a browser refuses to copy, the page says so and offers the text."""

from playwright.sync_api import expect

CLIPBOARD = ["clipboard-read", "clipboard-write"]
# As an iPhone on plain http: there is no clipboard API, and the old way works only during the tap itself.
ONLY_DURING_A_TAP = """
  delete Navigator.prototype.clipboard;
  const run = document.execCommand.bind(document);
  document.execCommand = (command) => window.event?.type === "click" && run(command);
"""
NEVER = """
  navigator.clipboard.write = navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"));
  document.execCommand = () => false;
"""
SELECTED = "(box) => box === document.activeElement && box.value.slice(box.selectionStart, box.selectionEnd)"


def watching(visitor, server, script):
    race, page = server.race(), visitor(phone=True)
    server.act(race)
    page.add_init_script(script)
    page.goto(race["url"])
    page.click("#for-chat summary")
    return page


def test_text_that_comes_after_the_tap_is_copied_by_a_second_one(visitor, server, look, audit):
    phone = watching(visitor, server, ONLY_DURING_A_TAP)
    phone.get_by_role("button", name="As text").click()
    dialog = phone.get_by_role("dialog", name="Copy")
    text = dialog.get_by_role("textbox").input_value()
    assert text.startswith("Race Day · out of the gate")
    expect(phone.locator("#toast")).to_be_empty()
    look(phone, "copy-offered")
    audit(phone)

    dialog.get_by_role("button", name="Copy").click()
    expect(phone.locator("#toast")).to_have_text("Copied.")
    expect(dialog).to_have_count(0)
    assert visitor("/", permissions=CLIPBOARD).evaluate("navigator.clipboard.readText()") == text


def test_a_browser_that_never_copies_leaves_the_text_selected(visitor, server):
    phone = watching(visitor, server, NEVER)
    phone.get_by_text("Share this").click()
    dialog = phone.get_by_role("dialog", name="Copy")
    for button, start in {"As text": "Race Day", "Copy the link": "http://"}.items():
        phone.get_by_role("button", name=button).click()
        dialog.get_by_role("button", name="Copy").click()
        box = dialog.get_by_label("copy it yourself")
        assert box.evaluate(SELECTED) == box.input_value()
        assert box.input_value().startswith(start)
        expect(phone.locator("#toast")).to_be_empty()
        dialog.get_by_role("button", name="Close").click()
        expect(dialog).to_have_count(0)
