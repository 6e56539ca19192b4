"""Extracts a page's visible text, to find untranslated English in it."""

import re
from html.parser import HTMLParser

# Names and terms that Chinese text uses unchanged. An all-capitals word (AI, CSV) counts as a name.
UNTRANSLATED_TERMS = {
    *("Moontable", "English", "JavaScript", "WebSocket", "OpenAPI", "WebP", "Cookie", "token", "apiKey"),
    *("DeepSeek", "OpenAI", "Ollama", "Zhipu", "Mac", "Control", "Command"),
}
VISIBLE_ATTRIBUTES = {"title", "alt", "aria-label", "placeholder"}
NON_PROSE_TAGS = {"script", "style", "code", "pre", "kbd", "textarea"}


class PageTextParser(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts, self.links, self._skipped_tag = [], [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.texts += [attributes[name] for name in VISIBLE_ATTRIBUTES if attributes.get(name)]
        if tag == "input" and attributes.get("type") == "submit":
            self.texts.append(attributes["value"])
        if tag == "a" and attributes.get("href"):
            self.links.append(attributes["href"])
        if tag in NON_PROSE_TAGS:
            self._skipped_tag = self._skipped_tag or tag

    def handle_endtag(self, tag):
        if tag == self._skipped_tag:
            self._skipped_tag = None

    def handle_data(self, data):
        if not self._skipped_tag:
            self.texts.append(data)

    def find_english(self):
        """Return the texts that contain an English word."""
        return {" ".join(text.split()) for text in self.texts if _find_english_words(text) - UNTRANSLATED_TERMS}


def _find_english_words(text):
    """Return runs of letters, excluding those joined by digits or symbols: URLs, hashes and identifiers."""
    runs = (run.strip(".-") for run in re.findall(r"[\w./:#@-]+", text, re.ASCII))
    return {run for run in runs if re.fullmatch("[A-Za-z][A-Za-z-]+:?", run) and not run.isupper()}
