"""A request that sends what its handler has renamed is a sibling."""

import pytest
from support.marks import assert_marked

HANDLERS = {
    "a query parameter of FastAPI": (
        {
            "app.py": "from fastapi import FastAPI\napp = FastAPI()\n"
            '@app.get("/plans")\ndef plans(start: str): ...\n',
            "web/a.ts": 'import axios from "axios";\nexport function plans() {\n'
            '  return axios.get("/plans", { params: { start: 1 } });  // !\n}\n'
            "export function timer() {\n  return { start: 1 };\n}\n",
        },
        ("start", "since"),
    ),
    "a form of Flask": (
        {
            "app.py": "from flask import Flask, request\napp = Flask(__name__)\n"
            '@app.post("/find")\ndef find():\n    return request.form["q"]\n',
            "templates/a.html": '<form method="post" action="/find" id="q">\n<input name="q"> !\n',
            "templates/b.html": '<form method="post" action="/other">\n<input name="q">\n',
        },
        ('"q"', '"text"'),
    ),
    "a query of Express": (
        {
            "app.js": 'const app = require("express")();\n'
            'app.get("/hens", (req, res) => {\n  res.json(req.query.page);\n});\n',
            "web/a.js": 'export const next = () => fetch("/hens?page=2");  // !\n',
        },
        ("page", "offset"),
    ),
}


@pytest.mark.parametrize("case", HANDLERS)
def test_a_request_that_sends_what_its_handler_has_renamed(blast, case):
    files, edit = HANDLERS[case]
    (reason,) = assert_marked(blast, files, {next(iter(files)): edit})
    assert reason.startswith("sends ") and reason.endswith(" now takes " + edit[1].strip('"'))
