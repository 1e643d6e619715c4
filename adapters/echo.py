"""The smallest adapter: it hands every file back as it is."""

import json
import sys

for line in sys.stdin.buffer:
    request = json.loads(line)
    if request["ask"] == "hello":
        answer = {"version": 1, "name": "echo", "formats": {"*": ["round_trip"]}}
    else:
        answer = {"id": request["id"], "status": "ok", "hex": request["hex"]}
    print(json.dumps(answer), flush=True)
