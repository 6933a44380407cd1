"""A client for the Touchstone console. It needs only the standard library."""

from ._client import Touchstone
from ._transport import TouchstoneError
from ._types import Calibration, GateAnswer, GateReason, JudgeCalibration, Rate, Written

__all__ = [
    "Calibration",
    "GateAnswer",
    "GateReason",
    "JudgeCalibration",
    "Rate",
    "Touchstone",
    "TouchstoneError",
    "Written",
]
