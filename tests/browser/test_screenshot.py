"""Screenshots, judged by their pixels. The browser itself decodes them."""

import json

GREY = [[128, 128, 128]]
READER = """<h1>Reader</h1><img id=shot src="%s"><script>onload = () => {
  const canvas = new OffscreenCanvas(shot.naturalWidth, shot.naturalHeight).getContext("2d");
  canvas.drawImage(shot, 0, 0);
  const colours = (box) => {
    const {data} = canvas.getImageData(...box), seen = new Set();
    const round = (value) => value === 127 ? 128 : value;
    for (let at = 0; at < data.length; at += 4) seen.add(`[${data.slice(at, at + 3).map(round)}]`);
    return [...seen].slice(0, 5).map((colour) => JSON.parse(colour));
  };
  hit({size: [shot.naturalWidth, shot.naturalHeight], colours: %s.map(colours)});
}</script>"""
BOXES = """<style>body{margin:0} .box{display:block;box-sizing:border-box;border:0;margin:0;
  width:300px;height:100px;font-size:20px;background:#00f;filter:none!important}</style>"""


def colours(agent, site, reply, *boxes):
    """The colours in each box (x, y, width, height) of the picture."""
    picture = site.file(reply.image, "/shot." + reply.data["format"])
    site.hits.clear()
    agent.call("browser_navigate", url=site.page(READER % (picture, json.dumps(boxes))))
    (seen,) = site.wait_hits(1)
    assert seen["size"] == [reply.data["width"], reply.data["height"]]
    return seen["colours"]


def test_secrets_and_ungranted_frames_are_grey_and_the_page_is_left_as_it_was(agent, site):
    closed = site.page("<body bgcolor=red><h1>Private</h1>", host="other")
    granted = site.page(
        BOXES + "<body bgcolor=lime><input class=box style='height:50px' name=otp value=918273>",
        host="tenant",
    )
    page = f"""{BOXES}<input class=box autocomplete=cc-number value="4111 1111">
      <iframe class=box src={closed}></iframe><iframe class=box src={granted}></iframe>
      <div class=box id=debug></div><script>
      document.cookie = "sid=" + (debug.textContent = "Vb4Nm8Tc1" + "Wd6R7x2Lk9Pq")</script>"""
    agent.call("browser_navigate", url=site.page(page))
    before = agent.call("browser_get_html").text
    reply = agent.call("browser_screenshot")
    assert agent.call("browser_get_html").text.replace(" 50px;", "50px") == before
    assert "{width}×{height}".format(**reply.data) in reply.text
    boxes = [(5, top, 270, 40) for top in (30, 110, 205, 255, 302)]
    assert colours(agent, site, reply, *boxes) == [GREY, GREY, GREY, [[0, 255, 0]], GREY]


def test_the_viewport_is_where_the_page_is_scrolled_to(agent, site):
    page = """<body style="margin:0"><div style="height:3000px;background:red">Top</div>
      <div style="height:3000px;background:blue"></div><script>scrollTo(0, 2950)</script>"""
    agent.call("browser_navigate", url=site.page(page))
    reply = agent.call("browser_screenshot")
    seen = colours(agent, site, reply, (5, 5, 9, 9), (5, 60, 9, 9))
    assert seen == [[[255, 0, 0]], [[0, 0, 255]]]


def test_a_full_page_is_scaled_and_masks_a_frame_out_of_sight(agent, site):
    field = BOXES + "<input class=box style='height:100px' name=otp value=918273>"
    page = f"""{BOXES}<div style="height:7000px">Long</div>
      <iframe class=box src={site.page(field, host="tenant")}></iframe>
      <div style="height:5000px;background:blue"></div>"""
    agent.call("browser_navigate", url=site.page(page))
    reply = agent.call("browser_screenshot", full_page=True)
    assert (reply.data["height"], reply.data["scale"]) == (4000, 0.5)
    assert "of 12100. Scroll for the rest" in reply.text
    seen = colours(agent, site, reply, (3, 3505, 130, 38), (3, 3900, 9, 9))
    assert seen == [GREY, [[0, 0, 255]]]
