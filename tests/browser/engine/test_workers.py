"""A page behaves under Otus as it does without it."""

import httpx

from tests.browser.faults import client_of
from tests.rig.installed import ALL_POWERS
from tests.rig.site import Response
from tests.rig.waiting import wait_until

SECURE = "127.0.0.1"  # service workers and worklets need a secure origin
FILES = {
    "/dedicated.js": "onmessage = (e) => fetch('/data').then((r) => r.text()).then(postMessage)",
    "/module.js": "import {six} from '/six.js'; onmessage = (e) => postMessage(e.data * six)",
    "/six.js": "export const six = 6",
    "/nested.js": """const inner = new Worker('/module.js', {type: 'module'});
        inner.onmessage = (e) => postMessage(e.data);
        onmessage = (e) => inner.postMessage(e.data)""",
    "/shared.js": "onconnect = ({ports: [port]}) => port.onmessage = () => port.postMessage('one')",
    "/service.js": """oninstall = () => skipWaiting();
        onactivate = (e) => e.waitUntil(clients.claim());
        onfetch = (e) => e.request.url.endsWith('/made-up')
            && e.respondWith(new Response('mine'))""",
    "/worklet.js": """registerProcessor('p', class extends AudioWorkletProcessor {
        process(_, [[out]]) { out.fill(0.5); return true } })""",
}
PAGE = """<button onclick="tryAll()">Try</button><script>
const next = (source, type = "message") => new Promise((r) => source.addEventListener(type, r));
const ask = async (port) => { port.start?.(); port.postMessage(7); return (await next(port)).data };
const parts = {
  worker: () => ask(new Worker("/dedicated.js")),
  module: () => ask(new Worker("/module.js", {type: "module"})),
  nested: () => ask(new Worker("/nested.js")),
  shared: () => ask(new SharedWorker("/shared.js").port),
  async worklet() {
    const audio = new OfflineAudioContext(1, 128, 8000);
    await audio.audioWorklet.addModule("/worklet.js");
    new AudioWorkletNode(audio, "p").connect(audio.destination);
    return (await audio.startRendering()).getChannelData(0)[0];
  },
  async socket() {
    const socket = new WebSocket(origin.replace("http", "ws"));
    await next(socket, "open");
    socket.send("ping");
    return socket.readyState;
  },
  async stream() {
    const events = new EventSource("/events"), {data} = await next(events);
    events.close();
    return data;
  },
  async database() {
    const opening = indexedDB.open(location.pathname);
    opening.onupgradeneeded = () => opening.result.createObjectStore("s").put("kept", 1);
    await next(opening, "success");
    const reading = opening.result.transaction("s").objectStore("s").get(1);
    return (await next(reading, "success")).target.result;
  },
  timer: () => new Promise((r) => setTimeout(r, 10, "late")),
  async service() {
    const workers = navigator.serviceWorker;
    const registration = await workers.register("/service.js", {scope: location.pathname});
    if (!workers.controller) await next(workers, "controllerchange");
    const text = await (await fetch("/made-up")).text();
    await registration.unregister();
    return text;
  },
};
async function tryAll() {
  const results = {};
  for (const [name, part] of Object.entries(parts)) {
    const stuck = new Promise((r) => setTimeout(r, 8000, "stuck"));
    results[name] = await Promise.race([part().catch(String), stuck]);
  }
  hit(results);
}
</script>"""
WORKING = {
    "worker": "data",
    "module": 42,
    "nested": 42,
    "shared": "one",
    "service": "mine",
    "worklet": 0.5,
    "socket": 1,
    "stream": "news",
    "database": "kept",
    "timer": "late",
}


def test_a_worker_starts(site, agent):
    page = """<button onclick="w.postMessage(6)">Work out</button><p id=o></p><script>
    const code = new Blob(['onmessage = e => postMessage(e.data * 7)'])
    const w = new Worker(URL.createObjectURL(code))
    w.onmessage = e => o.textContent = 'Total ' + e.data</script>"""
    agent.call("browser_navigate", url=site.page(page))
    agent.call("browser_click", label="Work out")
    assert "Total 42" in agent.call("browser_wait_for_element", text="Total 42").text


def test_workers_sockets_streams_and_storage_work_as_without_otus(fresh, site):
    for path, source in FILES.items():
        site.file(source, path, host=SECURE)
    site.file("data", "/data", host=SECURE)
    stream = Response("data: news\n\n", headers={"Content-Type": "text/event-stream"})
    site.route(lambda _: stream, SECURE, "/events")

    def results():
        wait_until(lambda: len(site.hits) == 2, "the page's results")
        hits = sorted(site.hits, key=lambda each: each == "ping")
        site.hits.clear()
        return hits

    alone = site.page(PAGE + "<script>tryAll()</script>", host=SECURE)
    httpx.put(f"{fresh.browser.cdp_url}/json/new?{alone}", trust_env=False)
    assert results() == [WORKING, "ping"]
    for powers in (ALL_POWERS, ()):  # watched, and then held
        fresh.allow(site.origin(SECURE), *powers)
        with client_of(fresh) as agent:
            agent.call("browser_navigate", url=site.page(PAGE, host=SECURE))
            agent.call("browser_click", label="Try")
            assert results() == [WORKING, "ping"]
