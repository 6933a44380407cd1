from dataclasses import dataclass
from typing import Literal, TypedDict


@dataclass(frozen=True)
class Written:
    """How many items were new, and how many the console already had."""

    created: int
    unchanged: int


@dataclass(frozen=True)
class GateReason:
    code: str
    message: str
    evaluator: str | None


@dataclass(frozen=True)
class GateAnswer:
    decision: Literal["allow", "hold", "block"]
    #: False while the task runs in shadow, where the decision is only recorded.
    enforced: bool
    reasons: tuple[GateReason, ...]
    #: When a hold that no one has answered becomes a block.
    expires_at: str | None

    @property
    def may_proceed(self) -> bool:
        return self.decision == "allow" or not self.enforced

    def __bool__(self) -> bool:
        """Any other object is true, so `if touchstone.gate(...)` would let a blocked action through."""
        return self.may_proceed


class Rate(TypedDict):
    """A fraction with its 95% interval. The estimate is None where there is no data."""

    estimate: float | None
    lower: float
    upper: float


class JudgeCalibration(TypedDict):
    """The main fields, under the API's names. The OpenAPI document has the rest."""

    key: str
    status: Literal["below", "uncalibrated", "stale", "meets", "inconclusive"]
    explanation: str
    calibrationAgeDays: float | None
    counts: dict[Literal["goldFail", "goldPass"], dict[Literal["fail", "pass", "abstained", "error"], int]]
    tpr: Rate
    tnr: Rate
    abstentionRate: Rate


class Calibration(TypedDict):
    positive: Literal["fail"]
    evaluators: list[JudgeCalibration]
