"""Prints the best time, in seconds, in which feezfuzz reads and writes a table held in memory."""

import io
import sys
import timeit
from pathlib import Path

from feezfuzz.nodes.table import Table


def round_trip(stored: bytes) -> bytes:
    written: bytes = Table.from_fbs(io.BytesIO(stored)).fbs()
    return written


if __name__ == "__main__":
    table = Path(sys.argv[1]).read_bytes()
    print(min(timeit.repeat(lambda: round_trip(table), number=1, repeat=7)))
