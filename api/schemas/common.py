"""What every part of the API shares: strict bodies, refusals, and paging."""

from collections.abc import Callable, Sequence
from typing import Any

from django.db.models import QuerySet
from ninja import Field, Schema
from pydantic import ConfigDict

from clubs.pages import PAGE_SIZE


class Body(Schema):
    model_config = ConfigDict(extra="forbid")


class Problem(Schema):
    detail: str


def answers(success: int, schema: Any, *failures: int) -> dict[int, Any]:
    return {success: schema} | dict.fromkeys([*failures, 503], Problem)


def reads(schema: Any) -> dict[int, Any]:
    return answers(200, schema, 401, 403, 404, 422)


def writes(schema: Any, success: int = 200) -> dict[int, Any]:
    return answers(success, schema, 400, 401, 403, 404, 413, 422)


class Paging(Schema):
    page: int = Field(1, ge=1, le=10**9)
    size: int = Field(PAGE_SIZE, ge=1, le=100)

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.size

    def of(self, rows: QuerySet[Any], convert: Callable[[list[Any]], Sequence[Any]] = list) -> dict[str, Any]:
        """One page. It reads one row more to learn whether another follows, and counts nothing."""
        return self.first_of(list(rows[self.offset : self.offset + self.size + 1]), convert)

    def first_of(
        self, found: list[Any], convert: Callable[[list[Any]], Sequence[Any]] = list
    ) -> dict[str, Any]:
        """A page from the rows that start at its offset."""
        following = self.page + 1 if len(found) > self.size else None
        return {"items": convert(found[: self.size]), "page": self.page, "next_page": following}
