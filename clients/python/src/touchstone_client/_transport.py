import json
import random
import time
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

#: 0 stands for a lost connection.
RETRIED = (0, 429, 502, 503, 504)
FIRST_WAIT = 0.25
LONGEST_BACKOFF = 30.0
#: A busy server is at work on others' requests, and this one's turn will come. So it is waited for by the clock.
BUSY_PATIENCE = 300.0
LONGEST_BUSY_BACKOFF = 8.0
#: Past an hour, the caller is better served by the refusal than by a call that seems to hang.
LONGEST_ASKED = 3600
#: The console hangs up on a longer body, and urllib then reports a broken pipe in place of the refusal.
REQUEST_BYTES = 32 * 1024 * 1024


class TouchstoneError(Exception):
    """A refusal, or with status 0 a console that cannot be reached."""

    def __init__(self, status: int, code: str, message: str, details: object = None) -> None:
        super().__init__(status, code, message, details)
        self.status, self.code, self.message, self.details = status, code, message, details

    def __str__(self) -> str:
        return f"{self.status} {self.code}: {self.message}"


class NoRedirects(HTTPRedirectHandler):
    """urllib would take the key to the other address, and turn a POST into a GET that seems to succeed."""

    def redirect_request(self, *args: object, **kwargs: object) -> None:
        return None


@dataclass(frozen=True)
class Transport:
    url: str
    api_key: str = field(repr=False)
    retries: int
    timeout: float

    def call(self, method: str, path: str, body: bytes | None = None, *, wait: float = 0) -> object:
        """Only for calls that may be repeated with no further effect. `wait` is time that the console may add."""
        if body and len(body) > REQUEST_BYTES:
            raise TouchstoneError(413, "too_large", f"A row may hold 1 MB, and one takes {len(body):,} bytes.")
        headers = {"Authorization": f"Bearer {self.api_key}", "Content-Type": "application/json"}
        request = Request(f"{self.url}/api/v1{path}", body, headers, method=method)
        tries, failures, first_tried = 0, 0, time.monotonic()
        while True:
            try:
                with build_opener(NoRedirects).open(request, timeout=self.timeout + wait) as response:
                    return self._parse(response.read())
            except HTTPError as answer:
                with answer:
                    error, asked = self._refusal(answer), seconds_in(answer.headers.get("Retry-After", ""))
            except (OSError, HTTPException) as cause:
                error, asked = TouchstoneError(0, "unreachable", f"Cannot reach {self.url}: {cause}."), 0
            if asked > LONGEST_ASKED:
                raise error
            if self.retries and error.code == "server_busy" and time.monotonic() - first_tried < BUSY_PATIENCE:
                backoff = min(FIRST_WAIT * 2**tries, LONGEST_BUSY_BACKOFF)
            elif failures < self.retries and error.status in RETRIED:
                backoff = min(FIRST_WAIT * 2**failures, LONGEST_BACKOFF)
                failures += 1
            else:
                raise error
            time.sleep(asked + backoff * random.uniform(0.5, 1))
            tries += 1

    def _parse(self, body: bytes) -> object:
        try:
            return json.loads(body)
        except ValueError:
            raise TouchstoneError(200, "unexpected", f"{self.url} did not answer as Touchstone does.") from None

    def _refusal(self, answer: HTTPError) -> TouchstoneError:
        if answer.code < 400:
            return TouchstoneError(answer.code, "redirected", f"{self.url} redirects. Give its final address.")
        try:
            error = json.load(answer)["error"]
            return TouchstoneError(answer.code, error["code"], error["message"], error.get("details"))
        except (ValueError, KeyError, TypeError, OSError, HTTPException):
            # A proxy in front of the console answers in its own words.
            return TouchstoneError(answer.code, "unexpected", f"{self.url} answered {answer.code}.")


def seconds_in(retry_after: str) -> float:
    """The header holds seconds or a date."""
    if retry_after.strip().isdecimal():
        return int(retry_after)
    date = parsedate_tz(retry_after)
    return max(0, mktime_tz(date) - time.time()) if date else 0
