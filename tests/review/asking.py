"""The requests that the review page makes."""

import http.client
import json
import os
from urllib.parse import urlsplit

import childsim


def send(url, body, path="review", **headers):
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.hostname, address.port)
    connection.request("POST" if body else "GET", os.path.join(address.path, path), body, headers)  # noqa: PTH118
    return connection.getresponse()


def ask(url, action, **more):
    return json.load(send(url, json.dumps({"action": action, **more})))


def answer(url, name=None, row=None):
    row = row or ask(url, "show")["row"]
    return ask(url, "answer", key=row["key"], version=row["version"], type=name or row["type"])


def opened(sheet, **options):
    return childsim.review(sheet, browser=False, wait=False, **options)
