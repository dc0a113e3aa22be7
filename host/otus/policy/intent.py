"""What a call is about to do, as plain data for the gate to judge."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from otus.policy.outgoing import Outgoing


class Deed(StrEnum):
    READ = "read"
    GO = "go"  # load, scroll or hover: the page is given no data
    INPUT = "input"  # type, choose, drag, or press a key that activates nothing
    ACTIVATE = "activate"  # a click, Enter or Space; `control` decides whether it commits
    WRITE = "write"  # let go what the page sends because of an input
    LEAVE = "leave"  # use an origin that the run did not start on
    ENTER_SECRET = "enter_secret"
    UPLOAD = "upload"
    DOWNLOAD = "download"
    EVALUATE = "evaluate"
    ACCEPT_DIALOG = "accept_dialog"  # a confirm(), a prompt() or leaving unsaved work
    CHANGE_IDENTITY = "change_identity"  # set or clear cookies
    SAVE_STATE = "save_state"  # copy a sign-in to an encrypted file
    LOAD_STATE = "load_state"


@dataclass(frozen=True)
class FormFacts:
    method: str = "get"  # get, post or dialog, after the button's own formmethod
    action: str = ""
    is_search: bool = False  # it has, or lies in, the role `search`
    field_types: tuple[str, ...] = ()  # input types, `textarea` and `select`, hidden ones left out
    field_names: tuple[str, ...] = ()  # their accessible names, or else their `name`


@dataclass(frozen=True)
class ControlFacts:
    """The control that the input will really operate."""

    role: str = ""
    name: str = ""
    text: str = ""  # visible text and title, where they differ from the name
    hints: str = ""  # id, classes, test id and icon names, for controls without a name
    href: str = ""
    link_method: str = ""  # data-method, hx-post and their kin
    submits: FormFacts | None = None  # the form that this input would send
    key: str = ""  # the chord, where a key and not a click does it
    has_popup: bool = False  # aria-haspopup or aria-expanded: it opens something
    landmark: str = ""  # role and name of the nearest landmark or dialog
    dialog_text: str = ""  # the start of the enclosing dialog's text
    context: str = ""  # the text of its row or card: which of many like buttons it is


@dataclass(frozen=True)
class Around:
    """What lay around the control. An approval is not bound to it."""

    label: str = ""  # a field's name, after that of its group: "From › Account"
    is_ticked: bool = False
    hidden: str = ""  # a digest of the form's hidden values
    inputs: int = 0  # changes with each input in the tab
    in_row: bool = False
    records: str = ""  # the text of its row, or else of what is selected and what stands by it
    selected: int = 0  # rows
    dialogs: tuple[str, ...] = ()  # the start of each open one


@dataclass(frozen=True)
class Intent:
    deed: Deed
    origin: str  # of the frame that gets the input
    control: ControlFacts | None = None
    element: str = ""  # names one element of one live document; an approval is bound to it
    values: dict[str, str] = field(default_factory=dict)  # the form's fields, secrets masked
    detail: str = ""  # the path, address, script, dialog message or text to be typed
    unseen: str = ""  # a digest of the form's secret and long values: binds, and is never shown
    around: Around = field(default=Around(), compare=False)
    requests: tuple[Outgoing, ...] = field(default=(), compare=False)  # of a write
    after: Deed | None = None  # the input that caused a write
