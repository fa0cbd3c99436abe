"""How a tool's arguments are declared to clients, and how their mistakes are worded."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.json_schema import GenerateJsonSchema

if TYPE_CHECKING:
    from python_docs_mcp_server._session import Session
    from python_docs_mcp_server._tools.base import Reply

_MAX_TEXT = 1000
_ADDED_BY_CLIENTS = ("wait_for_previous",)
"""Gemini CLI adds this to every tool for its own use, and then sends it on."""

# Some clients send "404" as a number. A float is refused, since 3.10 arrives as 3.1.
AS_TEXT = BeforeValidator(lambda value: str(value) if type(value) is int else value)
NOT_BOOLEAN = BeforeValidator(lambda value: None if isinstance(value, bool) else value)
Text = Annotated[str, Field(max_length=_MAX_TEXT), AS_TEXT]


class ArgumentError(Exception):
    """The message names the argument and what it must be."""


class ToolCall(BaseModel):
    """A subclass is a tool: its docstring is the description, and its fields are the parameters."""

    model_config = ConfigDict(extra="forbid")
    name: ClassVar[str]
    module: ClassVar[str]
    """The module of `_tools` with the function of that name, which takes the fields as keywords."""
    title: ClassVar[str]
    opens_connections: ClassVar[bool] = False
    is_main: ClassVar[bool] = False

    def run(self, session: "Session") -> "Reply":
        # Imported at its first call: importing every tool would slow the handshake by a fifth.
        tool = resolve_name(f"python_docs_mcp_server._tools.{self.module}:{self.name}")
        return tool(session, **dict(self))

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        schema = cls.model_json_schema(schema_generator=_PlainSchema)
        return {key: value for key, value in schema.items() if key not in ("title", "description")}

    @classmethod
    def read(cls, given: Mapping[str, object]) -> Self:
        given = {name: value for name, value in given.items() if name not in _ADDED_BY_CLIENTS}
        if unknown := [name for name in given if name not in cls.model_fields]:
            names, takes = ", ".join(map(_shown, unknown[:5])), ", ".join(cls.model_fields)
            raise ArgumentError(f"{cls.name} has no argument {names}. It takes {takes or 'no arguments'}.")
        try:
            return cls.model_validate({name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            faults = {str(fault["loc"][0]): fault["type"] for fault in error.errors()}
        if missing := " and ".join(name for name, fault in faults.items() if fault == "missing"):
            raise ArgumentError(f"{cls.name} needs the argument {missing}. Call it again with that.")
        name = next(iter(faults))
        raise ArgumentError(f"{name} {_complaint(cls.input_schema()['properties'][name], given[name])}")


def _complaint(schema: dict[str, Any], value: object) -> str:
    if schema["type"] == "integer":
        low, high = schema["minimum"], schema.get("maximum")
        span = f"from {low} to {high}" if high else f"of {low} or more"
        return f"must be an integer {span}, not {_shown(value)}."
    if "enum" in schema:
        return f"must be one of {', '.join(schema['enum'])}, not {_shown(value)}."
    if not isinstance(value, str):
        return f"must be a string, not {_shown(value)}. Put it in quotes."
    if len(value) > (limit := schema.get("maxLength", _MAX_TEXT)):
        return f"has {len(value):,} characters; shorten it to {limit:,}."
    return "is not valid Unicode. Send it as UTF-8."


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:60]}…"


class _PlainSchema(GenerateJsonSchema):
    """One plain type for each parameter, which every client understands, and no byte to spare."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.nullable_schema(schema) if schema["default"] is None else super().default_schema(schema)

    def str_schema(self, schema: Any) -> dict[str, Any]:
        return {"type": "string"} if schema.get("max_length") == _MAX_TEXT else super().str_schema(schema)
