"""A page behaves under Otus as it does without it."""


def test_a_worker_starts(site, agent):
    page = """<button onclick="w.postMessage(6)">Work out</button><p id=o></p><script>
    const code = new Blob(['onmessage = e => postMessage(e.data * 7)'])
    const w = new Worker(URL.createObjectURL(code))
    w.onmessage = e => o.textContent = 'Total ' + e.data</script>"""
    agent.call("browser_navigate", url=site.page(page))
    agent.call("browser_click", label="Work out")
    assert "Total 42" in agent.call("browser_wait_for_element", text="Total 42").text
