"""The shipped mastodon descriptor against a real snac."""

import pytest
from harness.snac import eventually, snac
from harness.worker import ANY_PORT

VARS = {"server": "social.example"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with snac(tmp_path_factory.mktemp("snac"), ["wren", "ivo"]) as site:
        site.follow("wren", "ivo")
        site.follow("ivo", "wren")
        site.post("wren", "Frost & fog #birds")
        # More than a page of the home timeline.
        for number in range(45):
            site.post("ivo", f"Note {number}.")
        for number in range(45):
            site.delivered("wren", f"Note {number}.")
        yield site


def assert_same_as_server(worker, site, streams=None):
    me = site.call("wren", "GET", "/v1/accounts/verify_credentials")["id"]
    # snac answers for likes and followers too, but always with an empty list.
    paths = {
        "posts": f"/accounts/{me}/statuses",
        "home": "/timelines/home?limit=200",
        "mentions": "/notifications",
        "notifications": "/notifications",
        "bookmarks": "/bookmarks",
        "following": f"/accounts/{me}/following",
    }
    for stream in streams or paths:
        listed = site.call("wren", "GET", f"/v1{paths[stream]}")
        if stream == "mentions":
            listed = [notice["status"] for notice in listed if notice["type"] == "mention"]
        if stream == "notifications":
            listed = [notice for notice in listed if notice["type"] != "mention"]
        stored = worker.rows("select key from entries where stream = ? and removed_at is null", stream)
        # A boost has the id of its original here, and is stored under that id and the booster's.
        assert {key.split()[0] for (key,) in stored} == {record["id"] for record in listed}, stream
    assert worker.rows("select remote_id from accounts join people p on p.id = person_id") == [(me,)]
    assert worker.rows("select * from rejects") == []


def test_login_registers_an_app_and_syncs_follow_the_server(worker, site):
    worker.configure("mastodon", site.server.origin, vars=VARS, redirect_uri=ANY_PORT)
    worker.login(site.consent("wren")).succeeded()
    worker.sync().succeeded()
    assert_same_as_server(worker, site)
    assert worker.rows("select count(*) from timeline where role = 'home' and text like 'Note %'") == [(45,)]
    assert worker.rows("select text, tag from timeline join tags using (post_id) where role = 'posts'") == [
        ("Frost & fog #birds", "birds")
    ]

    site.post("wren", "Thaw at last.")
    site.call("ivo", "POST", "/v1/statuses", status="Hello", in_reply_to_id=site.delivered("ivo", "Frost")["id"])
    site.call("wren", "POST", f"/v1/statuses/{site.delivered('wren', 'Hello')['id']}/bookmark")
    site.call("ivo", "POST", f"/v1/statuses/{site.delivered('ivo', 'Thaw')['id']}/reblog")
    eventually(lambda: site.delivered("wren", "Thaw")["reblog"])
    worker.sync().succeeded()
    assert_same_as_server(worker, site)
    query = """
        select role, substr(author, 1, instr(author || '@', '@') - 1), repost_of_id not null
        from timeline where text = ? order by 1
    """
    assert worker.rows(query, "Hello") == [(role, "ivo", False) for role in ["bookmarks", "home", "mentions"]]
    assert worker.rows(query, "Thaw at last.") == [("home", "ivo", True), ("posts", "wren", False)]
    own = "select count(*) from entries e join posts p on p.id = post_id join accounts a on a.person_id = p.author_id"
    assert worker.rows(f"{own} where e.role = 'posts'") == [(2,)]
    people = "select distinct role, substr(handle, 1, 3) from follows order by 1"
    assert worker.rows(people) == [("following", "ivo"), ("notifications", "ivo")]


def test_threads_bring_the_answers_to_own_posts(worker, site):
    site.post("wren", "Which tea?")
    site.call("ivo", "POST", "/v1/statuses", status="Oolong", in_reply_to_id=site.delivered("ivo", "Which")["id"])
    site.delivered("wren", "Oolong")
    secrets = {"token": site.tokens["wren"]}
    streams = ["posts", "threads", "messages", "lists", "list_members"]
    worker.configure("mastodon", site.server.origin, auth="token", vars=VARS, secrets=secrets, streams=streams)
    worker.sync().succeeded()
    answered = """
        select p.text from posts r join posts p on p.remote_id = r.reply_to_remote_id
        where r.text = 'Oolong' and r.id not in (select post_id from entries where post_id not null)
    """
    assert worker.rows(answered) == [("Which tea?",)]
    assert worker.rows("select * from rejects") == []


def test_handle_alone_reads_public_posts(worker, site):
    worker.configure("mastodon", site.server.origin, auth="none", vars={**VARS, "handle": "wren"})
    worker.sync().succeeded()
    assert_same_as_server(worker, site, ["posts"])
    assert ("Frost & fog #birds",) in worker.rows("select text from timeline")


def test_bad_token_needs_a_login(worker, site):
    worker.configure("mastodon", site.server.origin, auth="token", vars=VARS, secrets={"token": "0" * 32})
    assert worker.sync().status == 3
