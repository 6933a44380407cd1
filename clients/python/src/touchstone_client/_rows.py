"""Turns dicts and data frames into the API's cases and verdicts, and those into requests."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeAlias, runtime_checkable

from ._values import Json, to_json

#: Well inside the API's limits, so that a retry is cheap.
BATCH_ITEMS = 1_000
BATCH_BYTES = 4 * 1024 * 1024

NAMES = ("id", "case", "class", "group", "scope", "worker", "scenario")
COUNTS = ("trial", "attempt")


@runtime_checkable
class DataFrame(Protocol):
    """The part of a pandas data frame that is used here."""

    @property
    def columns(self) -> Any: ...
    @property
    def index(self) -> Any: ...
    @property
    def iloc(self) -> Any: ...


Row: TypeAlias = Mapping[str, object]
Rows: TypeAlias = Iterable[Row] | DataFrame


def rows_of(rows: Rows) -> Iterable[Row]:
    if not isinstance(rows, DataFrame):
        return rows
    names = [str(name) for name in rows.columns]
    if len(set(names)) < len(names):
        raise ValueError(f"Two columns have the same name: {', '.join(names)}.")
    # Column by column, each value keeps its own type. Row by row, pandas would widen them.
    columns = [rows.iloc[:, at].array for at in range(len(names))]
    if rows.index.name in ("id", "case") and rows.index.name not in names:
        names, columns = [rows.index.name, *names], [rows.index.array, *columns]
    return (dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True))


def to_name(value: object) -> str:
    """pandas turns a column of whole numbers with a gap into floats, and 7.0 must still name the case 7."""
    plain = to_json(value)
    if plain is None or isinstance(plain, list | dict):
        raise ValueError(f"{value!r} cannot be a name")
    if not isinstance(plain, float) or not plain.is_integer():
        return str(plain)
    if abs(plain) >= 2**53:
        raise ValueError(f"{plain} has lost digits as a float, so read this column as text")
    return str(int(plain))


def to_fields(row: Row) -> dict[str, Json]:
    """The row under the API's names, as in occurredAt for occurred_at, less its missing values."""
    fields: dict[str, Json] = {}
    for given, value in row.items():
        name = re.sub(r"_([a-z])", lambda found: found[1].upper(), given)
        try:
            plain = to_json(value)
            if plain is not None and name in NAMES:
                plain = to_name(plain)
        except ValueError as error:
            raise ValueError(f"{given}: {error}") from None
        if name in COUNTS and isinstance(plain, float) and plain.is_integer():
            plain = int(plain)
        if plain is not None:
            fields[name] = plain
    return fields


def to_verdict(row: Row) -> dict[str, Json]:
    fields = to_fields(row)
    if isinstance(fields.get("verdict"), bool):
        fields["verdict"] = "pass" if fields["verdict"] else "fail"
    return fields


def to_case(row: Row, judges: Mapping[str, str]) -> dict[str, Json]:
    """`judges` names the column that holds each evaluator's verdicts or scores."""
    fields = to_fields({name: value for name, value in row.items() if name not in judges.values()})
    given = fields.get("verdicts", [])
    if not isinstance(given, list) or not all(isinstance(verdict, dict) for verdict in given):
        raise ValueError("verdicts: expected a list of dicts")
    verdicts: list[Json] = [to_verdict(verdict) for verdict in given if isinstance(verdict, dict)]
    for evaluator, column in judges.items():
        if column not in row:
            raise ValueError(f"there is no column {column!r}")
        value = to_json(row[column])
        if value is not None and value != "":
            field = "verdict" if isinstance(value, bool | str) else "score"
            verdicts.append(to_verdict({"evaluator": evaluator, field: value}))
    return {**fields, "verdicts": verdicts}


def in_batches(field: str, rows: Rows, convert: Callable[[Row], dict[str, Json]]) -> Iterator[tuple[int, bytes]]:
    """The bodies `{field: [...]}` that carry the rows, each with the place of its first row."""
    texts: list[str] = []
    start = size = 0
    for at, row in enumerate(rows_of(rows)):
        try:
            if not isinstance(row, Mapping):
                raise ValueError(f"expected a dict, not a {type(row).__name__}")
            text = json.dumps(convert(row), separators=(",", ":"))
        except ValueError as error:
            stored = f" The first {start} {field} are stored." if start else ""
            raise ValueError(f"Row {at}: {error}.{stored}") from None
        if texts and (len(texts) == BATCH_ITEMS or size + len(text) > BATCH_BYTES):
            yield start, body_of(field, texts)
            texts, start, size = [], at, 0
        texts.append(text)
        size += len(text)
    if texts:
        yield start, body_of(field, texts)


def body_of(field: str, texts: list[str]) -> bytes:
    return f'{{"{field}":[{",".join(texts)}]}}'.encode()
