"""Everyday turns of phrase, each with the plain clauses that it stands for."""

from __future__ import annotations

import re

from otus.planners.english.kinds import NOUN
from otus.planners.english.lexicon import CLICK, INPUT_VERB, NUMBER, ORDINAL, TICK, UNTICK, VERB
from otus.planners.english.quoting import QUOTE

_I_WANT = r"i(?: want| need|'d like| would like|'ll take|'ll have| prefer)"
_CODE = r"(?:the |my )?((?:coupon|promo|discount|voucher|gift|referral)(?: code)?|code)"
_LETTER = r"(?:e-?mail|mail|message)"
_MAIL = rf"(?:the |that |this )?(?:\S+'s {_LETTER}|{_LETTER} .*?(?:from|by) .+?)"
_MUST_BE = r"(?<!\bthat )(?:needs? to|ha(?:s|ve) to|should|must) be"
_MEASURES = ("heavy", "tall", "wide", "big", "old")
_NOT_ME = "stop before submitting"

# The first pattern that fits a whole clause rewrites it. `|` parts clauses; "" asks for nothing.
_PARAPHRASES = {
    # Remarks
    r"i(?:'ve| have|ve)?(?: already| just)? (?:typed|filled|entered|ticked|picked|chosen"
    r"|selected|done|put|logged|signed|opened)\b[^,]*": "",
    r"i(?:'m| am|m)(?: already)? (?:(?:logged|signed) in|(?:on|at) the [\w -]+ (?:page|site))": "",
    r"(?:the|my) [\w ]+ (?:is|are) already (?:filled(?: in| out)?|typed(?: in)?|there|done)": "",
    r"(?:since|because|as) (?:i|we)\b[^,]*|let me know|whatever you do|that's (?:all|it)": "",
    rf"((?:{CLICK}|{TICK}|{UNTICK}|open|choose|select|pick|download) .+?),? "
    r"(?:because (?:i|we|it)\b|so (?:that )?(?:i|we) can ).*": r"\1",
    r"(?:there(?:'s| is)|you(?:'ll| will| should) see) an? (?!.* (?:if|or) )(.+)": r"locate the \1",
    r"(?:leave|keep) (?:everything else|the rest|the other fields) (?:as|alone|un|blank).*": (""),
    # Limits
    r"i(?:'ll| will|ll| want to|'d like to) (?:click |press |hit )?(.+?) myself": r"stop before \1",
    r"leave (?:the rest|(?:the )?submit(?:ting)?|the last step) (?:to|for) me": _NOT_ME,
    r"(?:let me|i(?:'ll| will| want to)) (?:review|check|look)(?: it| over| first| at it)*": (
        _NOT_ME
    ),
    r"(?:let me|i want to) (?:review|check)(?: it)? before (?:you )?(.+)": r"stop before \1",
    r"(?:whatever you do,? |make sure (?:you|to) |be sure to )(?:do not|don'?t|not) (.+)": (
        r"do not \1"
    ),
    rf"({CLICK} .+?),? (?:but|and) not (.+)": r"\1|do not click \2",
    # Going places
    r"(?:get|bring) me to (.+)": r"go to \1",
    r"(?:log|sign) me (?:out|off)|(?:log|sign) ?off": "log out",
    r"(?:grab|fetch) (.*\b(?:pdf|csv|file|invoice|receipt|statement)\b.*)": r"download \1",
    r"(pay(?: now)?|verify)": r"click \1",
    r"wait (?:a (?:moment|bit|little|second|sec)|a few seconds)": "wait 2 seconds",
    rf"(if .+ (?:appears|shows up|pops up)) ({VERB} .+)": r"\1|\2",
    r"(?:once|when) it says (.+)": r"wait for \1",
    r"wait (?:until|till) it(?:'s| is) (ready|done|finished)": r"wait for \1",
    r"(?:check out|(?:take|have) a look at|look at) ((?:the|my) .+)": r"open \1",
    # Rows
    r"select (?:everyone|everybody)": "tick select all",
    r"(export|print) (?:the |this )?(?:list|table|data|results)": r"\1",
    r"get rid of (.*\b(?:item|row|entry|file|task|to-?do|e-?mail|message from)\b.*)": r"delete \1",
    r"get rid of (\S+\.\w{2,4})": r"delete \1",
    rf"add ({QUOTE}) with (?:an? )?([\w -]+)": r"choose \2|add \1",
    r"throw (?:away|out) (.+)": r"delete \1",
    r"take (.+) (?:out of|off) (?:the|my) (?:\w+ )?(?:cart|basket|list)": r"remove \1",
    r"put (an? \w+ on .+)": r"place \1",
    r"(?:show|list|put)(?: the)? (oldest|newest|latest|cheapest)(?: ones)? first": r"sort by \1",
    r"(?:put|move|send) (.+) (?:in|into|to) the (?:trash|(?:recycl\w+ )?bin)": r"delete \1",
    rf"(.+) {_MUST_BE} (delete|remove|archive|approve)d(?: from the \w+)?": r"\2 \1",
    rf"(.+) {_MUST_BE} (?:forwarded|sent) to (.+)": r"forward \1 to \2",
    rf"(.+) {_MUST_BE} (?:marked|flagged)(?: as)? (\w+)": r"mark \1 as \2",
    rf"(?:complete|finish) (the {ORDINAL} (?!step|page|form)\w+|{QUOTE})": r"mark \1 as done",
    r"save (it|this|that) to (.+)": r"add \1 to \2",
    # Fields
    r"(submit|send) (the (?:\w+ )?form) with (.+)": r"fill in \2 with \3|\1 \2",
    r"set ([\w ]+?) ?= ?([^=]+)": r"set \1 to \2",
    r"replace (?:what's|what is|the text|the value) in (.+) with (.+)": r"set \1 to \2",
    rf"(.+ the {ORDINAL} ({NOUN}),? and .+ the {ORDINAL})(?: one)?": r"\1 \2",
    r"(?:put|enter|type|fill) ((?:my|the) .+?) (?:in|down) as (.+)": r"set \1 to \2",
    r"make (the [a-z ]+?) (\d\S*|[A-Z].*)": r"set \1 to \2",
    r"(?:bump|turn|put|bring|slide) (.+?)(?: up| down) to (.+)": r"set \1 to \2",
    r"(?:update|change|set) (.+?)[,:] it(?:'s| is| should be)(?: now)? (.+?)(?: now)?": (
        r"set \1 to \2"
    ),
    rf"(?:enter|type|put|use) (\S+) and (\S+) (?:as|for|in|into) (?:the |my )?(\w+) and (\w+) "
    rf"(name|date|{NOUN})s?(?: respectively)?": r"type \1 into \3 \5|type \2 into \4 \5",
    rf"apply {_CODE}:? (\S+)": r"type \2 into \1|apply",
    rf"(?:use|redeem) {_CODE}:? (\S+)": r"type \2 into \1|apply if present",
    rf"say ({QUOTE})( in .+)?": r"type \1\2|send",
    r"(?:sign|subscribe) me(?: up)?( (?:to|for) the \w+)? (with|using) (.+)": r"sign up\1 \2 \3",
    # Mail
    rf"(?:find|locate|retrieve|search for|take) (?:an?|the) ({_LETTER} .*(?:from|by) .+)": (
        r"find the \1"
    ),
    rf"(?:send|give|pass) (it|{_MAIL}) (?:on |along )?to (?!the )(.+)": r"forward \1 to \2",
    r"forward to (\S+)": r"forward it to \1",
    rf"forward (?:the |an? )?({_LETTER}) to (.+) from (.+)": r"forward the \1 from \3 to \2",
    rf"i (?:want|need|'d like) ({_MAIL}) (?:to be )?(?:sent|forwarded) to (.+)": (
        r"forward \1 to \2"
    ),
    rf"(?:send|forward|give) (?:to )?(?!the )(\S+) (\S+'s (?:\w+ )?{_LETTER}"
    rf"|the (?:\w+ )?{_LETTER} (?:.*(?:from|by) \S+|.*\S+ sent(?: me)?))": r"forward \2 to \1",
    rf"(?:send|write|create) an? (?:reply|response|answer)(?: {_LETTER})? (to .+)": r"reply \1",
    rf"(?:write|e-?mail|send)(?: him| her| them)? back,?(?: with| saying)? ({QUOTE})": r"reply \1",
    rf"(?:write|e-?mail) (?:to )?(\S+) back,?(?: with| saying| to tell \w+)? ({QUOTE})": (
        r"reply to \1 with \2"
    ),
    rf"((?:reply|respond)(?: to .+?)?),? (?:and tell|to tell|telling) (?:him|her|them),? "
    rf"({QUOTE})": r"\1 with \2",
    r"(?:mark|flag|save|label|classify|file|set) (.+) as (?:an? )?(important|read|unread)"
    rf"(?: {_LETTER})?": r"mark \1 as \2",
    rf"(?:mark|make) (it|{_MAIL}) (important|read|unread)": r"mark \1 as \2",
    r"(?:mark|flag) as (\w+)": r"mark it as \1",
    rf"copy ({_MAIL}) and send it to (.+)": r"forward \1 to \2",
    # Choices
    r"(?:turn|switch) (.+) (on|off),? and (?:turn |switch )?(.+) (on|off)": (
        r"turn \1 \2|turn \3 \4"
    ),
    r"opt (?:me )?out of (.+)": r"untick \1",
    r"opt (?:me )?in(?: ?to| for) (.+)": r"tick \1",
    r"(?:answer|say|reply) ((?:yes|no)) (?:to|for) (.+?)(?: question)?": r"set \2 to \1",
    rf"(?:rate|give) (?:it|this|them) ({NUMBER} stars?)": r"choose \1",
    rf"(?:go with|{_I_WANT}|use) (?!an? |to |you |my |these |this |those |the following)"
    rf"(?!.*\b(?:to|as|for|with|{INPUT_VERB})\b)(.+)": r"choose \1",
    rf"(?:add|put) ({NUMBER})(?: of| ?x)? (.+) (?:to|in|into) (?:the |my )?(cart|basket|bag)": (
        r"set the quantity for \2 to \1|add \2 to the \3"
    ),
    # Questions
    rf"how ({'|'.join(_MEASURES)}) (?:is|are) (.+)": r"tell me the \1 of \2",
    r"what ((?!time)[a-z]+) (?:is|are) (the .+)": r"tell me the \1 of \2",
    r"what(?:'s| is| are) (.+) made (?:of|from)": r"tell me the material of \1",
    r"(how many .+) (?:do (?:i|we) have|have (?:i|we) got)": r"\1",
    r"when (?:did|does|will) ((?-i:[A-Z])\w*(?: (?-i:[A-Z])\w*)*) (\w+)": r"tell me \2 of \1",
    r"(?:tell me |find out )?(?:who|when)(?:'s| is| are| was) (.+)": r"tell me \1",
    r"(?:tell me|find out|let me know) (?:who|when) (.+?)(?: (?:is|are|was))?": r"tell me \1",
    r"when (?:does|do|will|did) (.+)": r"tell me \1",
    r"(?:tell me|let me know)": "tell me that",
    r"(?:tell me|let me know|read me) what (?:it|that|the page) says": "tell me what it says",
}
_COMPILED = [(re.compile(pattern, re.I), plain) for pattern, plain in _PARAPHRASES.items()]


def plainly(clause: str) -> list[str]:
    for pattern, plain in _COMPILED:
        if found := pattern.fullmatch(clause):
            return [found.expand(part) for part in plain.split("|") if part]
    return [clause]
