"""A two-page form in a cross-origin frame, and the server that keeps what it sends."""

import json
import threading

from tests.rig.site import Response

FORM = """<main id=root></main><script>
const first = () => {
  root.innerHTML = `<label>Guest <input id=guest></label><button id=next>Next</button>`
  next.onclick = () => second(guest.value)
}
const second = name => {
  root.innerHTML = `<label>Room <select id=room><option>Attic<option>Garden</select></label>
    <label><input type=checkbox id=late> Late arrival</label><button id=send>Submit</button>`
  send.onclick = async () => {
    const body = JSON.stringify([name, room.value, late.checked])
    const number = await (await fetch("/book", {method: "POST", body})).text()
    root.textContent = `Booked ${name} as number ${number}`
  }
}
first()
</script>"""
GOAL = (
    'Type "Ada" into Guest, click Next, choose Garden as the Room, tick Late arrival '
    "and click Submit"
)


class GuestBook:
    def __init__(self, site, host="tenant", portal="app"):
        self.bookings = []
        self.on_booking = lambda: None  # runs before the page hears back
        self.on_form = lambda: None
        self._lock = threading.Lock()
        self.form = site.route(self._form, host=host, path="/form")
        self.url = site.page(f'<iframe src="{self.form}" width=600></iframe>', host=portal)
        site.route(self._book, host=host, path="/book")

    def names(self):
        return [booking[0] for booking in self.bookings]

    def _form(self, _):
        self.on_form()
        return Response(FORM)

    def _book(self, request):
        with self._lock:
            self.bookings.append(json.loads(request.body))
            number = len(self.bookings)
        self.on_booking()
        return Response(str(number))


def run(otus, goal, url, *flags):
    return otus.json("run", goal, "--url", url, "--approval-timeout", "0", *flags)


def resume(otus, session, *flags):
    return otus.json("resume", session, "--approval-timeout", "0", *flags)
