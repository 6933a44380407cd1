import json
import os
import time
import uuid
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

API = os.environ["TOUCHSTONE_URL"].rstrip("/") + "/api/v1"
HERE = Path(__file__).parent


def call(method, path, body=None, content_type="application/json"):
    """Sending the same thing twice changes nothing, so a busy console is simply asked again."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"Authorization": "Bearer " + os.environ["TOUCHSTONE_API_KEY"], "Content-Type": content_type}
    for attempt in range(5):
        try:
            with urlopen(Request(API + path, data, headers, method=method), timeout=90) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code not in (429, 502, 503, 504) or attempt == 4:
                raise SystemExit(f"{method} {path}: {error.code} {error.read().decode()}")
            time.sleep(int(error.headers.get("Retry-After", 2**attempt)))


def import_file(mapping, file):
    boundary = uuid.uuid4().hex
    body = b""
    for name, path in (("mapping", mapping), ("file", file)):
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"; filename="{quote(path.name)}"\r\n\r\n'
        body += head.encode() + path.read_bytes() + b"\r\n"
    body += f"--{boundary}--\r\n".encode()
    started = call("POST", "/imports", body, f"multipart/form-data; boundary={boundary}")
    while (state := call("GET", f"/imports/{started['id']}"))["status"] == "running":
        time.sleep(0.5)
    if state["status"] == "failed":
        raise SystemExit(json.dumps(state["problems"], indent=2))
    return state


# An import declares the task and its judge.
imported = import_file(HERE / "mapping.json", HERE / "replies.csv")
print(f"import: {imported['status']}, {imported['rows']} rows")
task = f"/tasks/{imported['task']}"

# A request may hold 5,000 cases.
case = {
    "id": "from-python",
    "input": "Do you ship to Iceland?",
    "output": "Yes, in about five days.",
    "class": "delivery",
    "verdicts": [{"evaluator": "quality:llm_judge:v1", "verdict": "pass", "reason": "Answers the question."}],
}
call("POST", f"{task}/cases", {"cases": [case]})

gate = call("POST", f"{task}/cases/{quote(case['id'], safe='')}/gate")
may = "may" if gate["decision"] == "allow" or not gate["enforced"] else "may not"
print(f"gate: {gate['decision']}, so the reply {may} be sent")

for grader in call("GET", f"{task}/calibration")["evaluators"]:
    print(f"{grader['key']}: {grader['status']}")
