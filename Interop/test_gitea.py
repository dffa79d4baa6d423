"""The shipped gitea descriptor against a real Gitea."""

import time

import pytest
from harness.gitea import TOKEN_SECONDS, gitea
from harness.worker import ANY_PORT

OTHERS = ["ada", "bo", "cy", "ivo"]
PATHS = {
    "events": "/users/wren/activities/feeds?only-performed-by=true",
    "stars": "/user/starred",
    "followers": "/user/followers",
    "following": "/user/following",
}


@pytest.fixture(scope="module")
def site():
    with gitea() as site:
        for name in ["wren", *OTHERS]:
            site.add_user(name)
            site.call(name, "POST", "/user/repos", name="frost")
        for name in OTHERS[:3]:
            site.call(name, "PUT", "/user/following/wren")
            site.call("wren", "PUT", f"/user/following/{name}")
            site.call("wren", "PUT", f"/user/starred/{name}/frost")
            site.call("wren", "POST", f"/repos/{name}/frost/issues", title=f"Frost & fog | {name}")
        yield site


def assert_same_as_server(worker, site):
    for stream, path in PATHS.items():
        stored = worker.rows("select key from entries where stream = ? and removed_at is null", stream)
        listed = [(str(record["id"]),) for record in site.listed("wren", path)]
        assert len(listed) > 2, "more than a page"
        assert sorted(stored) == sorted(listed), stream
    assert worker.rows("select title from collection where stream = 'repos'") == [("wren/frost",)]
    me = site.call("wren", "GET", "/user")
    assert worker.rows("select p.remote_id, p.handle, p.name from accounts join people p on p.id = person_id") == [
        (str(me["id"]), "wren", me["full_name"] or None)
    ]
    assert dict(worker.rows("select name, value from counts order by day")) == {
        "followers": me["followers_count"],
        "following": me["following_count"],
    }
    assert worker.rows("select * from rejects") == []


def test_login_then_syncs_follow_the_server_across_token_expiry(worker, site):
    app = site.call(
        "wren",
        "POST",
        "/user/applications/oauth2",
        name="sync",
        redirect_uris=["http://127.0.0.1/callback"],
        confidential_client=False,
    )
    account = {"vars": {"server": "git.example"}, "secrets": {"client_id": app["client_id"]}, "redirect_uri": ANY_PORT}
    worker.configure("gitea", site.server.origin, **account)
    worker.login(site.consent("wren")).succeeded()
    worker.sync().succeeded()
    assert_same_as_server(worker, site)
    assert ("wren", "Frost & fog | ada") in worker.rows("select author, text from timeline")

    site.call("wren", "DELETE", "/user/starred/ada/frost")
    site.call("wren", "PUT", "/user/starred/ivo/frost")
    site.call("bo", "DELETE", "/user/following/wren")
    site.call("ivo", "PUT", "/user/following/wren")
    site.call("wren", "PUT", "/user/following/ivo")
    site.call("wren", "POST", "/repos/ada/frost/issues/1/comments", body="Thaw at last.")
    site.call("wren", "PATCH", "/user/settings", full_name="Wren Alder")
    # A removal counts once two walks have missed it. Each of them has to refresh the token first.
    for _ in range(2):
        time.sleep(TOKEN_SECONDS + 1)
        worker.sync().succeeded()
    assert_same_as_server(worker, site)
    assert ("Thaw at last.",) in worker.rows("select text from timeline")
    assert worker.rows("select role, title from collection where removed_at not null") == [("likes", "ada/frost")]
    assert worker.rows("select role, handle from follows where removed_at not null") == [("followers", "bo")]


def test_token_with_the_documented_scopes_reads_every_stream_until_it_is_deleted(worker, site):
    token = site.call("wren", "POST", "/users/wren/tokens", name="sync", scopes=["read:user", "read:repository"])
    account = {"auth": "token", "vars": {"server": "git.example"}, "secrets": {"token": token["sha1"]}}
    worker.configure("gitea", site.server.origin, **account)
    worker.sync().succeeded()
    assert_same_as_server(worker, site)

    site.call("wren", "DELETE", f"/users/wren/tokens/{token['id']}")
    assert worker.sync().status == 3
