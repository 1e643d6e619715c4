"""An opproof adapter for feezfuzz, the build system for ZanZarah's database.

Install requirements.txt, then: opproof conformance --adapter 'python adapter.py'
"""

import contextlib
import io
import json
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from feezfuzz.nodes.indextable import IndexTable
from feezfuzz.nodes.row import Row
from feezfuzz.nodes.script import Script
from feezfuzz.nodes.string import String
from feezfuzz.nodes.table import Table
from feezfuzz.nodes.uuid import Uuid

Json = dict[str, Any]

NPC_TABLE = 5


def rewrite_table(data: bytes, options: Json) -> bytes:
    table = Table.from_fbs(io.BytesIO(data))
    if options.get("table") == NPC_TABLE:
        for row in table.rows:
            pass_name_through_toml(row)
    return bytes(table.fbs())


def pass_name_through_toml(row: Row) -> None:
    """Modders edit NPCs as the TOML files of `feezfuzz --toml`, and build the table from those.

    Scripts cannot go that way here: their TOML holds the texts of another table.
    """
    if row.cells and isinstance(row.cells[0].item, Uuid):
        exported = {"UID": row.uid.hex(), "Name": row.cells[0].item.hex()}
        row.cells[0].item = Row.from_script_toml("", exported, Table()).cells[0].item


def rewrite_index(data: bytes, _options: Json) -> bytes:
    return bytes(IndexTable(io.BytesIO(data)).fbs())


def rewrite_script(data: bytes, _options: Json) -> bytes:
    """feezfuzz knows scripts only as cells: a length, the text and a NUL."""
    cell = (len(data) + 1).to_bytes(4, "little") + data + b"\0"
    return bytes(Script(String(io.BytesIO(cell)).value).fbs()[4:-1])


FORMATS: dict[str, Callable[[bytes, Json], bytes]] = {
    "zanzarah-fbs": rewrite_table,
    "zanzarah-fbs-index": rewrite_index,
    "zanzarah-script": rewrite_script,
}


def answer(request: Json) -> Json:
    if request["ask"] == "hello":
        formats = {name: ["round_trip"] for name in FORMATS}
        return {"version": 1, "name": f"feezfuzz {version('feezfuzz')}", "formats": formats}
    try:
        # feezfuzz prints its warnings, and standard output belongs to the protocol.
        with contextlib.redirect_stdout(sys.stderr):
            data = FORMATS[request["format"]](bytes.fromhex(request["hex"]), request["options"])
    except Exception as error:  # feezfuzz has no error type: any exception is how it says no.
        message = f"{type(error).__name__}: {error}"
        return {"id": request["id"], "status": "rejected", "message": message}
    return {"id": request["id"], "status": "ok", "hex": data.hex()}


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(json.dumps(answer(json.loads(line))), flush=True)
