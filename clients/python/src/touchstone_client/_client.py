import json
import os
import re
import time
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, cast
from urllib.parse import quote, urlencode

from ._rows import Row, Rows, in_batches, to_case, to_name, to_verdict
from ._transport import TouchstoneError, Transport
from ._types import Calibration, GateAnswer, GateReason, Written
from ._values import Json, to_json

#: Proxies end a request that is silent for much longer.
LONGEST_GATE_WAIT = 30.0


class Touchstone:
    """Calls a console with an API key. Both default to TOUCHSTONE_URL and TOUCHSTONE_API_KEY.

    A call is tried again after 429, 502, 503, 504 or a lost connection, up to `retries` times. A refusal is raised as a
    TouchstoneError. Threads may share one client.
    """

    def __init__(
        self, url: str | None = None, api_key: str | None = None, *, retries: int = 4, timeout: float = 60
    ) -> None:
        url = (url or os.environ.get("TOUCHSTONE_URL", "")).strip().rstrip("/").removesuffix("/api/v1")
        api_key = (api_key or os.environ.get("TOUCHSTONE_API_KEY", "")).strip()
        if not url.startswith(("http://", "https://")):
            raise ValueError("Give the console's address, with http:// or https://, as url or in TOUCHSTONE_URL.")
        if not re.fullmatch(r"[!-~]+", api_key):
            raise ValueError("Give an API key, as api_key or in TOUCHSTONE_API_KEY.")
        self._transport = Transport(url, api_key, retries, timeout)

    def send_cases(self, task: str, cases: Rows, *, verdicts: Mapping[str, str] | None = None) -> Written:
        """Sends any number of dicts, or a pandas data frame, in batches. Sending a case again changes nothing.

        `verdicts` maps an evaluator's key to the column that holds its verdicts or its scores.
        """
        return self._send(task, "cases", cases, lambda row: to_case(row, verdicts or {}))

    def send_verdicts(self, task: str, verdicts: Rows) -> Written:
        """Sends verdicts on stored cases. Each has `case`, `evaluator`, and a `verdict` or a `score`."""
        return self._send(task, "verdicts", verdicts, to_verdict)

    def gate(self, task: str, case_id: str | int, *, wait: float = 0) -> GateAnswer:
        """Asks whether a case's action may go ahead, waiting up to `wait` seconds for a person to decide a hold."""
        return self._ask_gate(task, case_id, wait)

    def send_and_gate(self, task: str, case: Row, *, wait: float = 0) -> GateAnswer:
        """Sends one case and asks the gate about it, in one request."""
        fields = to_case(case, {})
        return self._ask_gate(task, fields.get("id"), wait, json.dumps({"case": fields}).encode())

    def calibration(
        self, task: str, *, class_: str | None = None, from_: date | str | None = None, to: date | str | None = None
    ) -> Calibration:
        """Each judge's rates against human gold, and its status."""
        given = {"class": class_, "from": from_, "to": to}
        query = urlencode({name: to_json(value) for name, value in given.items() if value is not None})
        return cast(Calibration, self._transport.call("GET", f"{path_of(task, 'calibration')}?{query}"))

    def get_case(self, task: str, case_id: str | int) -> dict[str, Any]:
        """A stored case, with its verdicts."""
        return cast(dict[str, Any], self._transport.call("GET", path_of(task, "cases", to_name(case_id))))

    def _ask_gate(self, task: str, case_id: object, wait: float, body: bytes | None = None) -> GateAnswer:
        """A long wait is made of several requests. Only the first carries the case, if there is one to send."""
        deadline = time.monotonic() + wait
        while True:
            left = max(0, deadline - time.monotonic())
            now = min(left, LONGEST_GATE_WAIT)
            path = path_of(task, "gate") if body else path_of(task, "cases", to_name(case_id), "gate")
            answer = cast(dict[str, Any], self._transport.call("POST", f"{path}?wait={now:.3f}", body, wait=now))
            if answer["expiresAt"] is None or left <= LONGEST_GATE_WAIT:
                reasons = (GateReason(it["code"], it["message"], it.get("evaluator")) for it in answer["reasons"])
                return GateAnswer(answer["decision"], answer["enforced"], tuple(reasons), answer["expiresAt"])
            body = None

    def _send(self, task: str, field: str, rows: Rows, convert: Callable[[Row], dict[str, Json]]) -> Written:
        created = unchanged = 0
        for start, body in in_batches(field, rows, convert):
            try:
                written = cast(dict[str, int], self._transport.call("POST", path_of(task, field), body))
            except TouchstoneError as error:
                if start:
                    error.message += f" The first {start} {field} are stored, and places are counted from there."
                raise
            created += written["created"]
            unchanged += written["unchanged"]
        return Written(created, unchanged)


def path_of(task: str, *segments: str) -> str:
    """A name made of dots would be read as a step up the path, so the API takes it with a tilde in front."""
    escaped = (re.sub(r"^~*\.\.?$", r"~\g<0>", quote(segment, safe="")) for segment in (task, *segments))
    return "/tasks/" + "/".join(escaped)
