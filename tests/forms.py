"""Reads a page's POST forms, so that tests submit them with their hidden fields as a browser does."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin


@dataclass
class PageForm:
    action: str
    # The values that a browser submits if the user changes nothing.
    values: dict[str, str] = field(default_factory=dict)
    field_names: set[str] = field(default_factory=set)

    def submit(self, client, **values):
        return client.post(self.action, self.values | values)


class _FormParser(HTMLParser):
    def __init__(self, url):
        super().__init__()
        self.url, self.forms, self._form, self._select_name = url, [], None, None

    def handle_starttag(self, tag, attribute_pairs):
        attributes = dict(attribute_pairs)
        if tag == "form" and attributes.get("method") == "post":
            self._form = PageForm(urljoin(self.url, attributes.get("action") or self.url))
            self.forms.append(self._form)
        elif self._form and tag == "option":
            if "selected" in attributes or self._select_name not in self._form.values:
                self._form.values[self._select_name] = attributes["value"]
        elif self._form and (name := attributes.get("name")):
            self._form.field_names.add(name)
            if tag == "select":
                self._select_name = name
            elif "checked" in attributes:
                self._form.values[name] = attributes.get("value", "on")
            elif tag == "input" and attributes.get("type") not in ("checkbox", "radio", "file"):
                self._form.values[name] = attributes.get("value", "")

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None


def list_forms(client, url):
    parser = _FormParser(url)
    parser.feed(client.get(url).text)
    return parser.forms


def get_form(client, url, field_name):
    """Return the first form at `url` that has a field or button named `field_name`."""
    return next(form for form in list_forms(client, url) if field_name in form.field_names)
