"""The base of everything that a scenario holds: strict about keys, easy about how they're typed."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from childsim.errors import InputError, unknown
from childsim.tables import plain_name

Item = TypeVar("Item")
Listed = Annotated[
    list[Item], BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
]
Text = Annotated[
    str, BeforeValidator(lambda given: str(given) if isinstance(given, Path) else given)
]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    def __init__(self, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            raise InputError(one_line(error)) from None

    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]  # only for direct calls

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        """Turns a short form, such as a bare name, into a dict of fields."""
        return given

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        given = cls.from_shorthand(given)
        if not isinstance(given, dict):
            return given
        fields = {}
        for key, value in given.items():
            name = plain_name(str(key))
            if name not in cls.model_fields and f"{name}s" in cls.model_fields:
                name += "s"
            if name not in cls.model_fields:
                raise unknown("key", key, [k for k, v in cls.model_fields.items() if not v.exclude])
            if name in fields:
                raise InputError(f"{name} is given twice")
            annotation = str(cls.model_fields[name].annotation)
            if isinstance(value, bool) and "bool" not in annotation:
                raise InputError(f"{name} cannot be true or false")
            is_choice = "Literal" in annotation and isinstance(value, str)
            fields[name] = value.strip().lower() if is_choice else value
        return fields


def one_line(error: ValidationError) -> str:
    first = error.errors()[0]
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in first["loc"])
    if first["type"] == "value_error":
        cause = str(first["ctx"]["error"])
    elif first["type"] == "missing":
        cause = "is missing"
    else:
        cause = f"{first['msg'].removeprefix('Input ')}, not {str(first['input'])[:60]}"
    return f"{place}: {cause}" if place else cause
