"""A form as plain immutable objects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from deepweave.pages import Page
from deepweave.values import Hints

Purpose = Literal["search", "account", "message", "order", "other"]

BUTTONS = frozenset({"submit", "image", "button", "reset"})
TICKED = frozenset({"radio", "checkbox"})
TEXT_BOXES = frozenset({"text", "search"})


class Option(NamedTuple):
    text: str
    value: str
    selected: bool = False
    group: str = ""  # the label of its <optgroup>
    disabled: bool = False


@dataclass(frozen=True, slots=True)
class Control:
    """One <input>, <select>, <textarea> or <button>, as the page has it before anyone types."""

    type: str  # an input's or a button's type, or else the tag
    name: str
    value: str = ""
    options: tuple[Option, ...] = ()  # of a <select> or a <datalist>
    caption: str = ""  # on a button
    attrs: Mapping[str, str | None] = field(default_factory=dict, compare=False)  # checked, required, min...
    node: int = 0  # its place in `Page.nodes`
    disabled: bool = False  # itself, or by its <fieldset>

    def get(self, attribute: str) -> str:
        return self.attrs.get(attribute) or ""

    @property
    def key(self) -> str:
        """What to call it by. One without a name is sent only by a script."""
        return self.name or self.get("id")


@dataclass(frozen=True, slots=True)
class Field:
    """One question to the user: a control, or the radio buttons or check boxes that share a name."""

    label: str
    controls: tuple[Control, ...]
    options: tuple[Option, ...] = ()
    heading: str = ""  # over it and its neighbours, as "Price" is over "Min" and "Max"

    @property
    def name(self) -> str:
        return self.controls[0].name

    @property
    def type(self) -> str:
        return self.controls[0].type

    @property
    def takes_many(self) -> bool:
        return self.type == "checkbox" or "multiple" in self.controls[0].attrs

    @property
    def is_switch(self) -> bool:
        return self.type == "checkbox" and len(self.controls) == 1


@dataclass(frozen=True, slots=True)
class Form:
    purpose: Purpose
    action: str | None  # as `Page.resolve` leaves it; None if it is no web address, or an unknown one
    method: str  # "get" or "post"
    controls: tuple[Control, ...]  # all of them, in the order in which a browser submits them
    fields: tuple[Field, ...]
    texts: tuple[str, ...]  # what the user reads, outside the controls
    labels: tuple[str, ...]  # those of the texts that are in a <label>
    attrs: Mapping[str, str | None] = field(default_factory=dict, compare=False)  # enctype, accept-charset...
    node: int = 0  # its place in `Page.nodes`
    page: Page = field(kw_only=True, compare=False, repr=False)

    @property
    def hints(self) -> Hints:
        return Hints(self.page.language, self.page.host)
