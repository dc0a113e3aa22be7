"""The words of programming interfaces. A word that is missing here costs an approval, no more."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Parameters and members that name what is to be done, without their punctuation.
OPERATION_KEYS = _set(
    "action act op operation cmd command method do fn func function procedure verb restroute"
)
SOCKET_TYPE_KEYS = _set("type event msgtype messagetype msg")

# As the first word of a name, as in `listOrders`. In `wishList` it is a noun.
READS_FIRST = _set(
    """get search msearch find fetch lookup list count query load retrieve describe browse suggest
    autocomplete typeahead preview validate"""
)
READS_LAST = _set("get search lookup suggest suggestions autocomplete typeahead preview")
# These show what a change would do, so they may follow it in a path: /orders/5/edit/preview.
DRY_RUNS = _set("preview validate")
KEEPS_ALIVE = _set("ping pong heartbeat keepalive poll longpoll")
SOCKET_READS = _set("subscribe unsubscribe sub unsub") | {"connection init"}

# Anywhere in a name.
CHANGES = _set(
    """add append approve assign cancel clear confirm create delete destroy disable drop edit enable
    erase execute insert invite merge modify move patch pay publish purge put reject remove rename
    replace reset restore revoke save saved send set submit toggle truncate unlink unpublish update
    upload upsert wipe write"""
)
# Only as its first word, since they are nouns as often.
CHANGES_AS_VERB = _set(
    """accept apply archive book buy change close copy import logout mark new pin post run share
    star store subscribe sync transfer trash unsubscribe"""
)
