"""Reads the figures and sentences that the study's pages show."""

import json
import re
from base64 import b64decode
from html import unescape

import numpy as np
import pandas as pd

from tests.support.app import checked, start, visit

SIZES = {"K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12, "": 1}


def opened(analysis, page):
    app = start()
    app.session_state.workspace.look_at(analysis)
    return visit(app, page)


def press(app, label):
    return checked(next(button for button in app.button if button.label == label).click().run())


def sentence(app):
    return (
        next(text.value for text in app.markdown if text.value.startswith("#####"))
        .replace("\\", "")
        .replace("\u2060", "")
    )


def cells(html):
    """A drawn table as text, by its first column."""
    rows = [
        [unescape(cell) for cell in re.findall("<t[hd] [^>]*>(.*?)</t[hd]>", row)] for row in html.split("<tr>")[1:]
    ]
    return pd.DataFrame(rows[1:], columns=rows[0]).set_index(rows[0][0])


def number(text):
    digits, size = re.search(r"([\d.,]+(?:e[+-]\d+)?) ?([KMBT]?)", text).groups()
    return (
        float(digits.replace(",", ""))
        * SIZES[size] ** (1 + ("²" in text))
        * (-1 if text.lstrip("★ ").startswith("-") else 1)
    )


def traces(app):
    def values(y):
        return np.frombuffer(b64decode(y["bdata"]), y["dtype"]) if isinstance(y, dict) else y

    return {trace["name"]: values(trace["y"]) for trace in json.loads(app.get("plotly_chart")[0].proto.spec)["data"]}
