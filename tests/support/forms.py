"""The forms of a page, to be sent as a browser would send them."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin


@dataclass
class Form:
    url: str
    values: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)
    """The address and the extra values of each."""

    def send(self, client, **changes):
        """A change to None unticks a box."""
        values = self.values | {name.replace("__", "-"): value for name, value in changes.items()}
        return client.post(self.url, {name: value for name, value in values.items() if value is not None})


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.url, self.forms, self.targets = response.wsgi_request.get_full_path(), [], set()
        self.form = self.select = self.textarea = self.option = None
        self.feed(response.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, value = given.get("name"), given.get("value")
        if "hx-post" in given:
            self.targets.add(given["hx-post"])
        if tag == "form" and given.get("method") == "post":
            self.forms.append(Form(urljoin(self.url, given.get("action"))))
            self.form = self.forms[-1]
        elif not self.form or "disabled" in given:
            return
        elif tag == "button" and given.get("type") != "button":
            url = urljoin(self.form.url, given.get("formaction"))
            self.form.buttons.append((url, {name: value or ""} if name else {}))
        elif tag == "input" and given.get("type") in ("checkbox", "radio"):
            if "checked" in given:
                self.form.values.setdefault(name, []).append(value or "on")
        elif tag == "input" and name and given.get("type") != "file":
            self.form.values[name] = value or ""
        elif tag in ("select", "textarea"):
            setattr(self, tag, name)
        elif tag == "option" and ("selected" in given or self.select not in self.form.values):
            self.form.values[self.select], self.option = value, value is None

    def handle_data(self, text):
        if self.textarea:
            self.form.values[self.textarea] = "\r\n".join(text.removeprefix("\n").splitlines())
        elif self.option:
            self.form.values[self.select], self.option = text, None

    def handle_endtag(self, tag):
        if tag in ("form", "select", "textarea"):
            setattr(self, tag, None)


def form_at(client, url, having):
    """The page's form that has a field of this name."""
    return next(form for form in Page(client.get(url)).forms if having in form.values)
