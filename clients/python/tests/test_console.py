"""Against a real console, which scripts/test-python-client.ts starts."""

import unittest
from datetime import date

import numpy as np
import pandas as pd

from touchstone_client import Touchstone, TouchstoneError, Written

TASK = "python"
SCORED = "quality:llm_judge:scored"  # An import gave it a pass line of 0.7.
client = Touchstone()


def case(name, **fields):
    return {"id": name, "input": f"question {name}", "output": "answer", **fields}


def verdicts_of(name):
    return {it["evaluator"]: it["verdict"] for it in client.get_case(TASK, name)["verdicts"]}


class Console(unittest.TestCase):
    def test_many_cases_go_in_batches_and_again_change_nothing(self):
        self.assertEqual(client.send_cases(TASK, (case(f"many-{n}") for n in range(5001))), Written(5001, 0))
        self.assertEqual(client.send_cases(TASK, [case("many-5000")]), Written(0, 1))

    def test_a_refusal_says_how_much_is_stored(self):
        with self.assertRaisesRegex(TouchstoneError, "ouput.*first 1000 cases are stored") as raised:
            client.send_cases(TASK, [*(case(f"part-{n}") for n in range(1000)), case("last", ouput="")])
        self.assertEqual(raised.exception.status, 422)

    def test_a_row_too_large_for_any_request_is_refused_as_too_large(self):
        with self.assertRaisesRegex(TouchstoneError, "^413 too_large: .* first 1 cases are stored"):
            client.send_cases(TASK, [case("small"), case("huge", output="x" * 60_000_000)])

    def test_a_data_frame_with_gaps_numpy_values_and_timestamps(self):
        frame = pd.DataFrame(
            {
                "id": [1.0, 2.0, 3.0],
                "input": ["日本語 \0", "b", "c"],
                "output": [{"top": np.array([1.5, np.nan]), "n": np.int64(2**62)}, "b", "c"],
                "class": pd.Categorical(["long", None, "short"]),
                "group": pd.array([7, pd.NA, 7], dtype="Int64"),
                "trial": [1, np.nan, 2],
                "occurred_at": pd.to_datetime(["2026-01-31 10:30:00.123456789+01:00", None, None]),
                "metadata": [{"at": np.datetime64("2026-01-31T09:30:00", "ns")}, np.nan, None],
                "score": np.array([0.7, 0.69, np.nan], dtype="float32"),
                "ok": pd.array([True, pd.NA, False], dtype="boolean"),
            }
        )
        judges = {SCORED: "score", "quality:llm_judge:new": "ok"}
        self.assertEqual(client.send_cases(TASK, frame, verdicts=judges), Written(3, 0))
        self.assertEqual(client.send_cases(TASK, frame.set_index("id"), verdicts=judges), Written(0, 3))
        first = client.get_case(TASK, 1)
        expected = {
            "input": "日本語 \0",
            "output": {"top": [1.5, None], "n": 2**62},
            "class": "long",
            "group": "7",
            "trial": 1,
            "occurredAt": "2026-01-31T09:30:00.123Z",
            "metadata": {"at": "2026-01-31T09:30:00.000000000"},
        }
        self.assertEqual({name: first[name] for name in expected}, expected)
        self.assertIsNone(client.get_case(TASK, 2)["class"])
        self.assertEqual(
            [verdicts_of(name) for name in (1, 2, 3)],
            [{SCORED: "pass", "quality:llm_judge:new": "pass"}, {SCORED: "fail"}, {"quality:llm_judge:new": "fail"}],
        )

    def test_what_cannot_be_sent_is_named_by_row_and_column(self):
        for fields, words in [
            ({"id": 1e17}, "Row 1: id: .* lost digits"),
            ({"metadata": {"a": np.inf}}, "Row 1: metadata: .* infinite"),
            ({"output": b"bytes"}, "Row 1: output: .* bytes"),
        ]:
            with self.assertRaisesRegex(ValueError, words):
                client.send_cases(TASK, [case("fine"), {**case("odd"), **fields}])
        with self.assertRaisesRegex(ValueError, "no column 'scroe'"):
            client.send_cases(TASK, [case("fine")], verdicts={SCORED: "scroe"})

    def test_verdicts_and_the_gate_with_awkward_ids(self):
        for name in ("a/b?c #é", ".."):
            client.send_cases(TASK, [case(name)])
            sent = pd.DataFrame([{"case": name, "evaluator": SCORED, "score": 0.9, "cost_usd": 0.01, "reason": None}])
            self.assertEqual(client.send_verdicts(TASK, sent), Written(1, 0))
            self.assertEqual(verdicts_of(name), {SCORED: "pass"})
            answer = client.gate(TASK, name, wait=0.1)
            self.assertEqual((answer.decision, answer.reasons[0].code, bool(answer)), ("hold", "hitl", False))

    def test_a_case_and_the_gate_in_one_call(self):
        sent = {**case("at once"), "verdicts": [{"evaluator": SCORED, "verdict": True}]}
        self.assertEqual(client.send_and_gate(TASK, sent, wait=0.1).decision, "hold")
        self.assertEqual(verdicts_of("at once"), {SCORED: "pass"})
        with self.assertRaisesRegex(TouchstoneError, "^409 case_conflict: /case: "):
            client.send_and_gate(TASK, {**sent, "output": "another"})

    def test_the_calibration(self):
        judge = client.calibration(TASK, from_=date(2026, 1, 1))["evaluators"][0]
        self.assertEqual((judge["key"], judge["status"], judge["tpr"]["estimate"]), (SCORED, "uncalibrated", None))

    def test_a_wrong_key(self):
        with self.assertRaisesRegex(TouchstoneError, "^401"):
            Touchstone(api_key="wrong").calibration(TASK)
