"""A provider declares its options once; the form, the API and the command all follow that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ground.errors import InputError
from ground.storable import is_storable


@dataclass(frozen=True)
class Option:
    name: str
    label: str
    default: str | int | float | None = ""
    kind: type[str] | type[int] | type[float] = str
    help: str = ""
    choices: Mapping[str, str] | None = None
    minimum: int = 0
    maximum: int = 200
    """This is the greatest value of a number, or the greatest length of a text."""

    def parse(self, given: object) -> Any:
        text = "" if given is None else str(given).replace("\r\n", "\n").strip()
        if not text:
            return self.default
        if self.kind is not str:
            return self._number(text)
        if self.choices and text not in self.choices:
            raise InputError(f"{self.label} must be {' or '.join(filter(None, self.choices))}.")
        if len(text) > self.maximum or not is_storable(text):
            raise InputError(f"{self.label} must be text of at most {self.maximum:,} characters.")
        return text

    def _number(self, text: str) -> float:
        try:
            if self.minimum <= (number := float(text)) <= self.maximum:
                return int(text) if self.kind is int else number
        except ValueError:
            pass
        noun = "a whole number" if self.kind is int else "a number"
        raise InputError(f"{self.label} must be {noun} from {self.minimum:,} to {self.maximum:,}.")


def parse_options(options: Sequence[Option], given: Mapping[str, object]) -> dict[str, Any]:
    names = [option.name for option in options]
    if unknown := [name for name in given if name not in names]:
        offered = f"Its options are {', '.join(names)}." if names else "It has none."
        raise InputError(f"This service has no option {unknown[0]!r}. {offered}")
    return {option.name: option.parse(given.get(option.name)) for option in options}
