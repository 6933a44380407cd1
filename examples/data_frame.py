"""Sends a pandas data frame with the Python client. Run a quickstart first, which makes the task."""

import pandas as pd
from touchstone_client import Touchstone

touchstone = Touchstone()  # Reads TOUCHSTONE_URL and TOUCHSTONE_API_KEY.

replies = pd.DataFrame(
    {
        "id": ["frame-1", "frame-2"],
        "input": ["Do you ship to Iceland?", "Can I return a gift?"],
        "output": ["Yes, in about five days.", "We ship worldwide."],
        "judge": ["pass", "fail"],
    }
)
# The task has no judge v2 yet, so this adds it as an advisory one.
written = touchstone.send_cases("example_replies", replies, verdicts={"quality:llm_judge:v2": "judge"})
print(f"sent: {written.created} new, {written.unchanged} unchanged")

answer = touchstone.gate("example_replies", "frame-1")
print(f"gate: {answer.decision}, so the reply {'may' if answer.may_proceed else 'may not'} be sent")

for judge in touchstone.calibration("example_replies")["evaluators"]:
    print(f"{judge['key']}: {judge['status']}")
