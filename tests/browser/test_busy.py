"""A page that the server has no time for tries again by itself."""

from playwright.sync_api import expect

from homestretch.server import busy


def busy_once(page, address):
    """The server's own answer, but with a short wait."""

    def answer(route):
        request = route.request
        reply = busy.reply(request.method, "/", {b"accept": request.headers.get("accept", "").encode()})
        headers = {name.decode(): "1" if value.isdigit() else value.decode() for name, value in reply.headers}
        route.fulfill(status=reply.status, headers=headers, body=reply.body)

    page.route(address, answer, times=1)


def test_a_newcomer_waits_gets_in_and_a_bet_that_was_turned_away_is_placed_once(visitor, server):
    race = server.race(betting=True)
    phone = visitor(phone=True)
    busy_once(phone, f"**/room/{race['room']}/")
    phone.goto(f"/room/{race['room']}/")
    expect(phone.get_by_role("heading", name="There is a queue at the gate")).to_be_visible()
    phone.locator("#win-2").click()
    phone.locator("#bettor").fill("Wren")
    busy_once(phone, "**/bets/")
    phone.locator(".stakes button[value='100']").click()
    expect(phone.locator("#toast")).to_contain_text("busy")
    expect(phone.locator("#balance")).to_have_text("900")
    expect(phone.locator("#slip li")).to_have_count(1)
