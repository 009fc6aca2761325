"""What a tool is, and how its arguments are checked."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

Json = dict[str, Any]


class ToolError(Exception):
    """The call was not made. `field` is the argument at fault, or "name" if there is no such tool."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(f"{field}: {problem}")
        self.field, self.problem = field, problem


class Arguments(BaseModel):
    # A guess at what "5" or a misspelt name meant could move the arm, so nothing is converted or ignored.
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Hints:
    """MCP's four. A client goes by them in deciding what to ask its user about."""

    read_only: bool = False
    destructive: bool = False  # it changes what is there, and does not only add
    idempotent: bool = False
    open_world: bool = False  # it may consult a language model


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    arguments: type[Arguments]
    hints: Hints

    def read(self, arguments: Json) -> Arguments:
        """Raises ToolError."""
        try:
            return self.arguments.model_validate(arguments)
        except ValidationError as error:
            # A misspelt name is also a missing one, and the misspelling says more.
            first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            problem = f"{first['msg']}."
            if first["type"] == "extra_forbidden":
                known = ", ".join(self.arguments.model_fields) or "none"
                problem = f"There is no such argument. {self.name} takes {known}."
            raise ToolError(str(first["loc"][0])[:80] if first["loc"] else "arguments", problem) from None

    def describe(self) -> Json:
        """As MCP's `tools/list` has it."""
        fields = self.arguments.model_json_schema()
        return {
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": {
                key: value for key, value in fields.items() if key not in ("title", "description")
            },
            "annotations": {
                "readOnlyHint": self.hints.read_only,
                "destructiveHint": self.hints.destructive,
                "idempotentHint": self.hints.idempotent,
                "openWorldHint": self.hints.open_world,
            },
        }
