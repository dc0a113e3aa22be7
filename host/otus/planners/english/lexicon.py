"""The planner's vocabulary. Each constant is a regular expression without groups."""

from __future__ import annotations


def any_of(phrases: str) -> str:
    """An expression for any of these words; `_` stands for a space or a hyphen, or neither."""
    longest_first = sorted(phrases.split(), key=len, reverse=True)
    return "(?:" + "|".join(phrase.replace("_", "[ -]?") for phrase in longest_first) + r")\b"


CLICK = any_of("click left_click press hit tap push activate")
TYPE = any_of("type enter input write put insert key_in paste fill_in fill_out fill provide")
CHOOSE = any_of("choose select pick opt_for")
TICK = any_of("tick check enable turn_on switch_on toggle_on")
UNTICK = any_of("un_tick un_check de_select un_select disable turn_off switch_off toggle_off")
SET = any_of("set change update adjust switch move slide drag increase decrease raise lower make")
LOG_IN = any_of("log_in log_on sign_in sign_on log_me_in sign_me_in log_into sign_into")
TELL = any_of(
    "tell_me give_me show_me let_me_know read_me read_out read_back read report_back report "
    "get_me get return find_out extract quote"
)
# Verbs that are done by the control of the same name.
ACTION = any_of(
    "accept acknowledge add agree allow approve archive block bookmark buy cancel confirm decline "
    "delete deny discard duplicate edit export favorite favourite flag follow install join like "
    "log_out sign_out check_out mute pause pin play preview print publish reject remove reset "
    "report restore retry retweet share skip star start stop subscribe trash unblock undo "
    "unfollow unmute unpin unstar unsubscribe upvote downvote"
)
SUBMIT = any_of("submit send save apply continue proceed finish")
_OTHER_VERBS = any_of(
    "go navigate visit browse head load open launch view reload refresh double_click right_click "
    "hover mouse_over focus clear empty erase expand unfold collapse fold close dismiss scroll "
    "search look upload attach download wait find locate copy mark tag toggle turn use using "
    "do_the_rest register sign_up ensure verify complete highlight reply respond answer forward "
    "leave keep drop sort filter take_me log_me sign_me let_me grab fetch bump opt rate rename "
    "redeem replace post place give "
    "pull_up bring_up do_not don't dont never stop avoid what what's whats how who when where"
)
# These are known only so that a clause which starts with one is not taken as text.
THINKING = any_of(
    "analyse analyze calculate compare compose count decide describe determine draft draw explain "
    "figure guess identify list rank recommend repeat solve suggest summarise summarize translate "
    "work_out"
)
_OPEN_ENDED = any_of("book create order pay review see generate invite append")
VERB = "(?:{})".format(
    "|".join(
        [
            CLICK,
            TYPE,
            CHOOSE,
            TICK,
            UNTICK,
            SET,
            LOG_IN,
            TELL,
            ACTION,
            SUBMIT,
            _OTHER_VERBS,
            THINKING,
            _OPEN_ENDED,
        ]
    )
)
# These start a clause even with a capital, where "Save and Continue" is one label.
INPUT_VERB = any_of(
    "click press hit tap type enter choose select pick tick untick uncheck set fill scroll hover"
)

COURTESY = any_of(
    "please pls plz kindly just simply now then next(?!_page) first(?!_name) firstly second "
    "secondly third finally "
    "lastly also and but so afterwards after_that once_done when_done hi hey hello ok okay otus "
    "can_you could_you would_you will_you would_you_mind go_ahead_and try_to try_and let's lets "
    "help_me i_want_to i_want_you_to i_need_to i_need_you_to i'd_like_to i'd_like_you_to "
    "i_would_like_to i_would_like_you_to you_should you_need_to you_must you_can be_sure_to "
    "make_sure_to make_sure_you remember_to don't_forget_to do_not_forget_to start_by quickly "
    "once_that's_done when_that's_done when_you're_done when_you_are_done when_finished "
    "once_it_loads when_it_loads once_there from_there at_the_end on_the_next_page "
    "on_the_next_step on_the_next_screen good_morning good_afternoon good_evening can_u could_u "
    "how_about_you i_wanna i_have_to we_need_to id_like_to all_you_need_to_do_is your_task_is_to "
    "the_task_is_to is_it_possible_to it_would_be_great_if_you_could if_you_could alright "
    "after_this once_you're_there once_you're_in hi_there hey_there while_you're_there"
)
THANKS = any_of(
    "please pls plz thanks thank_you thx ty cheers many_thanks thanks_a_lot thanks_so_much "
    "thank_you_so_much thank_you_very_much thanks_in_advance much_appreciated if_you_can asap "
    "if_you_don't_mind for_me when_done when_finished once_done now "
    "when_you're_done when_you_are_done when_you're_finished afterwards too as_well instead"
)

# Unquoted and in lower case, these ask for a comparison, a condition or an opinion.
JUDGEMENT = any_of(
    "best worst better worse cheapest cheaper dearest priciest most least fewest highest lowest "
    "largest biggest smallest greatest longest shortest fastest quickest slowest nearest closest "
    "earliest latest newest oldest soonest than appropriate suitable relevant correct wrong "
    "good nice sensible similar synonym synonyms opposite random whichever whatever wherever "
    "something anything "
    "someone somewhere if unless until when whenever while because otherwise else whether either "
    "which whose who why should depending according as_many as_much correctly"
)

# What people name without saying "field": "enter email ada@example.org".
COMMON_KEY = any_of(
    "user_name user_id user login e_mail_address e_mail password passcode pin code first_name "
    "last_name full_name surname name phone_number phone address city country zip_code zip "
    "postcode company title subject message comment date time amount quantity age "
    "email_address post_code postal_code street state date_of_birth job_title website mobile"
)

ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
NUMBERS = "one two three four five six seven eight nine ten".split()
ORDINAL = rf"(?:{'|'.join(ORDINALS)}|\d{{1,4}}(?:st|nd|rd|th)|last|final)\b"
NUMBER = rf"(?:{'|'.join(NUMBERS)}|\d{{1,4}})\b"


def number_of(word: str) -> int:
    """The value of a match of ORDINAL or NUMBER. The last is -1."""
    word = word.lower()
    for names in (ORDINALS, NUMBERS):
        if word in names:
            return names.index(word) + 1
    return -1 if word in ("last", "final") else int(word.rstrip("stndrh"))
