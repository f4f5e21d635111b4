import re

import httpx
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from ground.accounts.tokens import create_api_token
from ground.web.sharing import JudgesOnly
from tests.whole import routes
from tests.whole.study import JUDGE_LABEL, SERVICE_KEY, every_route

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
IN_A_PROJECT = routes.VIEWERS | routes.EDITORS | routes.OWNERS
FOR_RESEARCHERS = IN_A_PROJECT | routes.ANY_USER | routes.OWN_TOKEN
NO_SUCH_METHOD = 405


def as_judge(judge):
    """A browser that has opened the judge's link, and sends their token everywhere."""
    client = Client(headers={"Authorization": f"Judge {judge.token}"})
    assert client.get(f"/j/{judge.token}/").status_code == 200
    return client


def breaches(study, client, names, refusals, methods=METHODS):
    """The requests that were not refused, or that wrote something."""
    found = []
    for route in (route for route in every_route() if route.name in names):
        for method in methods:
            with CaptureQueriesContext(connection) as queries:
                response = client.generic(method, study.url(route), "{}", "application/json")
            status = response.status_code
            sent_to_sign_in = status == 302 and response.url.startswith("/sign-in/")
            is_refused = status in (*refusals, NO_SUCH_METHOD) or sent_to_sign_in
            wrote = any(re.match("INSERT|UPDATE|DELETE", query["sql"]) for query in queries)
            if wrote or not is_refused or b"x-canary" in response.getvalue():
                found.append((route.name, method, status))
    return found


def test_every_url_is_known_and_closed_to_those_without_a_right_to_it(
    study, viewer, editor, outsider, client_for, api_for, monkeypatch
):
    # So many refusals would otherwise be taken for guessing, which hides the real answers.
    monkeypatch.setattr("ground.web.throttle.MOST_WRONG_GUESSES", 10_000)
    known = FOR_RESEARCHERS | routes.PUBLIC | routes.BY_LINK | routes.JUDGE_API
    assert {route.name for route in every_route()} == known

    assert not breaches(study, Client(), FOR_RESEARCHERS | routes.JUDGE_API, [401])
    for judge in (study.judge, study.other_judge):
        assert not breaches(study, as_judge(judge), FOR_RESEARCHERS, [401])
    assert not breaches(study, as_judge(study.other_judge), {"api-judge-references"}, [404])
    for client in (client_for(outsider), api_for(outsider)):
        assert not breaches(study, client, IN_A_PROJECT | routes.OWN_TOKEN, [404])
        assert not breaches(study, client, routes.JUDGE_API, [401])
    assert not breaches(study, client_for(viewer), routes.EDITORS | routes.OWNERS, [403])
    assert not breaches(study, client_for(viewer), routes.VIEWERS, [403], METHODS[1:])
    assert not breaches(study, client_for(editor), routes.OWNERS, [403])

    for route in every_route():
        if route.name in routes.ANY_USER:
            assert b"x-canary" not in client_for(outsider).get(study.url(route)).getvalue()


def test_the_shared_address_has_only_judges_routes_even_for_the_owner(
    transactional_db, study, owner, researcher, settings, monkeypatch
):
    monkeypatch.setattr("ground.web.throttle.MOST_WRONG_GUESSES", 10_000)
    settings.SHARED_URL = "https://localhost"
    urls = {route.name: study.url(route) for route in every_route()}
    shared = httpx.Client(
        transport=httpx.WSGITransport(JudgesOnly()),
        base_url="http://127.0.0.1",
        cookies={"sessionid": researcher.cookies["sessionid"].value},
        headers={"Authorization": f"Bearer {create_api_token(owner, 'test')[1]}"},
    )
    answering = {
        name
        for name, url in urls.items()
        for method in (*METHODS, "OPTIONS")
        if shared.request(method, url).status_code != 404
    }
    assert answering == routes.SHARED

    study.judge.user = owner
    study.judge.save()
    page = shared.get(urls["judge-link"])
    assert page.status_code == 200 and "/campaigns/" not in page.text


def test_a_viewer_reads_the_results_but_no_link_key_or_judges_name(study, viewer, client_for):
    client = client_for(viewer)
    secrets = [study.judge.token, study.ids["judge-join"]["token"], SERVICE_KEY, JUDGE_LABEL]
    for route in every_route():
        if route.name in routes.VIEWERS and "report" not in route.name:
            response = client.get(study.url(route), follow=route.name.endswith("-download"))
            content = response.getvalue()
            assert response.status_code == 200, route.name
            assert not [secret for secret in secrets if secret.encode() in content], route.name
