"""Against a stand-in on loopback, for the answers of a busy console or a proxy."""

import time
import unittest
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from unittest.mock import patch

from touchstone_client import Touchstone, TouchstoneError, Written

OK = (200, {}, b'{"created": 1, "unchanged": 0}')
DROPPED = None


class Retries(unittest.TestCase):
    def send(self, *answers):
        script, bodies = list(answers), []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
                if (answer := script.pop(0)) is DROPPED:
                    return
                status, headers, body = answer
                self.send_response_only(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body)

        server = HTTPServer(("127.0.0.1", 0), Handler)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.bodies, self.waits = bodies, []
        with patch("time.sleep", self.waits.append):
            client = Touchstone(f"http://127.0.0.1:{server.server_port}", "key")
            return client.send_cases("task", [{"id": 1, "input": "a", "output": "b"}])

    def test_it_waits_as_long_as_it_is_asked_and_sends_the_same_again(self):
        later = {"Retry-After": formatdate(time.time() + 100, usegmt=True)}
        self.assertEqual(self.send((429, {"Retry-After": "7"}, b""), (503, later, b""), DROPPED, OK), Written(1, 0))
        for wait, (least, most) in zip(self.waits, [(7, 7.25), (60, 100.5), (0.5, 1)], strict=True):
            self.assertTrue(least <= wait <= most, wait)
        self.assertEqual(self.bodies, self.bodies[:1] * 4)

    def test_waiting_for_a_busy_console_uses_up_no_retries(self):
        busy = (429, {"Retry-After": "2"}, b'{"error": {"code": "server_busy", "message": "Later."}}')
        self.assertEqual(self.send(*[busy] * 8, OK), Written(1, 0))
        self.assertTrue(all(2 < wait <= 10 for wait in self.waits), self.waits)

    def test_it_gives_up(self):
        with self.assertRaisesRegex(TouchstoneError, "^502"):
            self.send(*[(502, {}, b"<h1>Bad gateway</h1>")] * 6)
        self.assertEqual(len(self.bodies), 5)

    def test_what_is_not_tried_again(self):
        for answer, code in [
            ((409, {}, b'{"error": {"code": "case_conflict", "message": "No."}}'), "case_conflict"),
            ((503, {"Retry-After": "9" * 30}, b""), "503"),
            ((302, {"Location": "/sign-in"}, b""), "redirected"),
            ((200, {}, b"<h1>Sign in</h1>"), "unexpected"),
        ]:
            with self.assertRaisesRegex(TouchstoneError, code):
                self.send(answer, OK)
            self.assertEqual(self.waits, [])
