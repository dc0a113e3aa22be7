"""What a step can do."""

from __future__ import annotations

from enum import StrEnum


class Action(StrEnum):
    # Each of these is one call of the tool `browser_<value>`.
    NAVIGATE = "navigate"
    GO_BACK = "go_back"
    GO_FORWARD = "go_forward"
    REFRESH = "refresh"
    CLICK = "click"
    DOUBLE_CLICK = "double_click"
    RIGHT_CLICK = "right_click"
    HOVER = "hover"
    FOCUS = "focus"
    TYPE = "type"
    SELECT_OPTION = "select_option"
    SELECT_TEXT = "select_text"
    PRESS_KEY = "press_key"
    SCROLL = "scroll"
    SCROLL_TO_TEXT = "scroll_to_text"
    UPLOAD_FILE = "upload_file"
    DRAG_TO = "drag_to"
    HANDLE_DIALOG = "handle_dialog"
    SWITCH_TAB = "switch_tab"
    CLOSE_TAB = "close_tab"
    DOWNLOAD_PDF = "download_pdf"
    SAVE_AS_PDF = "save_as_pdf"
    WAIT = "wait"
    WAIT_FOR_ELEMENT = "wait_for_element"
    # So are these, whose replies go to the planner and are not stored.
    GET_STATE = "get_state"
    SEARCH_PAGE = "search_page"
    EXTRACT_CONTENT = "extract_content"
    GET_DROPDOWN_OPTIONS = "get_dropdown_options"
    SCREENSHOT = "screenshot"
    # These are held against the page.
    CHECK = "check"  # the step's `check`
    ANSWER = "answer"  # the step's `answer`
    READ = "read"  # in a recipe: `text` is a "tell me", "wait for" or "check that" instruction
    INSTRUCTION = "instruction"  # `text` is read by the built-in planner when its turn comes
    LEAVE_POPUP = "leave_popup"  # close popups until `count` of them are left
    # Each of these is a procedure: see runs/procedures.
    TELL = "tell"  # answer with what the page gives for the target, or else with its notice
    WAIT_UNTIL_READY = "wait_until_ready"  # until nothing shows that the page is loading
    SET = "set"  # give a field of any kind its value, on the page of `records` if there is one
    FILL = "fill"  # set the `parts`, in the form's order and across a wizard's pages
    CHOOSE = "choose"  # options of the target, or else of whatever offers them
    TICK = "tick"
    EACH = "each"  # do the one part to everything that its target matches
    SUBMIT = "submit"  # click the target, or else the form's own button
    SIGN_IN = "sign_in"  # fill in the `parts` and submit. With none, the person is asked
    SEARCH = "search"
    OPEN = (
        "open"  # a place or a record. With no name, the `nth` of the page's list, or its only one
    )
    FOLLOW_PATH = "follow_path"  # the `parts` are a menu, its submenus and an item
    EXPAND = "expand"
    COLLAPSE = "collapse"
    CLOSE = "close"  # the dialog or banner
    DOWNLOAD = "download"
    ATTACH = "attach"  # give a file to the page, clicking the target if no field takes one yet
    DRAG = "drag"  # the target onto that of the one part
    ACT = "act"  # the target is a verb: a control for the `records`, or for the page. Else `parts`
    ADD = "add"  # the `parts` are its list, its fields and the step that sends it


ONE_CALL = frozenset(list(Action)[: list(Action).index(Action.CHECK)])
# They act on an element, and so need a target.
AIMED = frozenset(
    {Action.CLICK, Action.DOUBLE_CLICK, Action.RIGHT_CLICK, Action.HOVER, Action.FOCUS}
    | {Action.SELECT_OPTION, Action.UPLOAD_FILE, Action.DRAG_TO, Action.GET_DROPDOWN_OPTIONS}
)
FINDINGS = frozenset(
    {Action.GET_STATE, Action.SEARCH_PAGE, Action.EXTRACT_CONTENT}
    | {Action.GET_DROPDOWN_OPTIONS, Action.SCREENSHOT}
)
# They give the page no input.
READING = FINDINGS | {
    *(Action.WAIT, Action.WAIT_FOR_ELEMENT, Action.WAIT_UNTIL_READY),
    *(Action.CHECK, Action.ANSWER, Action.READ, Action.TELL),
}
# They give a field its value.
ENTERING = frozenset(
    {Action.TYPE, Action.SET, Action.FILL, Action.CHOOSE, Action.TICK, Action.ATTACH}
)
# They may go on after a commit, as filling in a wizard does.
COMPOUND = frozenset(
    {Action.FILL, Action.SIGN_IN, Action.EACH, Action.ATTACH, Action.ACT, Action.ADD}
)
