"""Turns Python's, numpy's and pandas' values into JSON, without importing either library."""

import dataclasses
import math
from collections.abc import Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import TypeAlias
from uuid import UUID

Json: TypeAlias = "None | bool | int | float | str | list[Json] | dict[str, Json]"


def to_json(value: object) -> Json:
    """Every kind of missing value becomes None."""
    # NaT passes for a datetime, so it is caught first.
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, Enum):
        return to_json(value.value)
    if isinstance(value, bool | int | str):
        return value
    if isinstance(value, float | Decimal):
        if math.isinf(value):
            raise ValueError("JSON cannot hold an infinite number")
        return None if math.isnan(value) else float(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID | PurePath | timedelta):
        return str(value)
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return to_json(dataclasses.asdict(value))
    if hasattr(value, "model_dump"):
        return to_json(value.model_dump(mode="json"))
    if hasattr(value, "dtype") and hasattr(value, "ndim") and hasattr(value, "tolist"):
        if value.ndim and hasattr(value, "__iter__"):
            return [to_json(item) for item in value]
        if value.dtype.kind in "Mm":
            return None if str(value) == "NaT" else str(value)
        # A float32 of 0.7 widens to 0.699999988, which would fail a pass line of 0.7.
        return to_json(float(str(value)) if value.dtype.kind == "f" else value.tolist())
    raise ValueError(f"JSON cannot hold a value of type {type(value).__name__}")
