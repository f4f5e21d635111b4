import logging
import re
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.auth.hashers import make_password
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from ground.accounts import links
from ground.accounts.command_project import project_for_command
from ground.accounts.members import create_project
from ground.accounts.models import AccessLink, FailedAttempt, Project, Role, User
from ground.accounts.users import create_user
from ground.web.logs import SecretFreeFormatter

pytestmark = pytest.mark.django_db
PASSWORD = "tea-leaf salad"
NEW_PASSWORD = {"password": PASSWORD, "password_again": PASSWORD}
DOTLESS = "th\N{LATIN SMALL LETTER DOTLESS I}da"


def sign_in(name, password, client=None, **more):
    data = {"username": name, "password": password, **more}
    return (client or Client()).post(reverse("sign-in"), data)


def path_in(text):
    return re.search(r"/link/\w+/", text)[0]


def test_the_set_up_link_makes_one_owner_who_sees_what_commands_made(client):
    project = project_for_command(None, create=True)
    first, second = links.set_up_link(), links.set_up_link()
    assert client.get(first).status_code == 200
    client.post(first, {"username": "မောင်", **NEW_PASSWORD})
    assert client.get(reverse("project", args=[project.pk])).status_code == 200
    assert User.objects.get().is_site_owner
    assert [Client().get(link).status_code for link in (first, second)] == [404, 404]
    assert links.set_up_link() is None


def test_a_refused_name_does_not_use_up_an_invitation(project, client):
    link = links.invitation_link(project, Role.VIEWER)
    assert "That name is taken" in client.post(link, {"username": "OWNER", **NEW_PASSWORD}).text
    client.post(link, {"username": "thida", **NEW_PASSWORD})
    assert project.memberships.get(user__username="thida").role == Role.VIEWER
    assert Client().get(link).status_code == 404


def test_a_signed_in_user_joins_with_their_own_account(project, outsider, client_for):
    client_for(outsider).post(links.invitation_link(project, Role.EDITOR))
    assert project.memberships.get(user=outsider).role == Role.EDITOR


def test_links_run_out(project, client):
    link = links.invitation_link(project, Role.EDITOR)
    AccessLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(link).status_code == 404


def test_a_user_added_by_command_has_no_password_until_they_choose_one(cli, client):
    link = path_in(cli("user", "add", "thida").stdout)
    assert not User.objects.get().has_usable_password()
    client.post(link, NEW_PASSWORD)
    assert sign_in("Thida", PASSWORD).status_code == 302
    assert "taken" in cli("user", "add", "thida", check=False).stderr


def test_a_reset_signs_other_browsers_out(cli, client_for):
    old_browser = client_for(create_user("thida", "an older password"))
    Client().post(path_in(cli("user", "reset", "thida").stdout), NEW_PASSWORD)
    assert old_browser.get(reverse("projects")).status_code == 302


@pytest.mark.parametrize("old_password, status", [("an older password", 401), (None, 200)])
def test_a_reset_revokes_tokens_but_a_first_password_does_not(cli, api_for, old_password, status):
    script = api_for(create_user("thida", old_password))
    Client().post(path_in(cli("user", "reset", "thida").stdout), NEW_PASSWORD)
    assert script.get("/api/v1/projects/").status_code == status


def test_a_reset_link_is_mailed_where_there_is_mail(settings, client, mailoutbox):
    settings.CAN_SEND_MAIL, settings.PUBLIC_URL = True, "https://daing.example"
    User.objects.create(username="thida", email="thida@daing.example")
    for address in ("nobody@daing.example", "Thida@daing.example"):
        assert client.post(reverse("forgot-password"), {"email": address}).status_code == 302
    (mail,) = mailoutbox
    client.post(path_in(mail.body), NEW_PASSWORD)
    assert User.objects.get().check_password(PASSWORD)


def test_changing_a_password_takes_the_current_one(client_for):
    client = client_for(create_user("thida", "an older password"))
    for current, changed in (("wrong", False), ("an older password", True)):
        client.post(reverse("account"), {"form": "password", "current": current, **NEW_PASSWORD})
        assert User.objects.get().check_password(PASSWORD) == changed
    assert client.get(reverse("projects")).status_code == 200


def test_wrong_passwords_lock_a_name_for_a_while_from_any_address():
    create_user("thida", PASSWORD)
    for attempt in range(10):
        assert (
            sign_in("thida", "guess", Client(REMOTE_ADDR=f"127.0.0.{attempt}")).status_code == 200
        )
    assert sign_in("THIDA", PASSWORD).status_code == 429
    FailedAttempt.objects.update(made_at=timezone.now() - timedelta(minutes=11))
    assert sign_in("thida", PASSWORD).status_code == 302


def test_another_spelling_of_a_name_gets_no_more_guesses():
    create_user("thida", PASSWORD)
    for _ in range(10):
        sign_in("thida", "guess")
    assert sign_in(DOTLESS, PASSWORD).status_code == 429


def test_a_newcomers_name_cannot_keep_a_user_from_signing_in(project, client):
    create_user("thida", PASSWORD)
    client.post(links.invitation_link(project, Role.VIEWER), {"username": DOTLESS, **NEW_PASSWORD})
    assert sign_in("thida", PASSWORD).status_code == 302


def test_case_is_ignored_outside_ascii_too(cli):
    create_user("élodie", PASSWORD)
    assert sign_in("Élodie", PASSWORD).status_code == 302
    assert "taken" in cli("user", "add", "Élodie", check=False).stderr


def test_stored_names_that_look_alike_each_sign_in():
    create_user("thida", PASSWORD)
    User.objects.create(username=DOTLESS, password=make_password("another password"))
    assert sign_in("Thida", PASSWORD).status_code == 302
    assert sign_in(DOTLESS, "another password").status_code == 302


def test_the_account_page_gets_no_more_guesses_than_signing_in(client_for):
    client = client_for(create_user("thida", "an older password"))
    for current in ["guess"] * 10 + ["an older password"]:
        form = {"form": "password", "current": current, **NEW_PASSWORD}
        page = client.post(reverse("account"), form)
    assert "Too many tries" in page.text
    assert User.objects.get().check_password("an older password")


def test_a_new_address_ends_the_links_mailed_to_the_old_one(client_for):
    user = User.objects.create(username="thida", email="old@daing.example", password="!none")
    link = links.password_link(user)
    for address, status in (("old@daing.example", 200), ("new@daing.example", 404)):
        client_for(user).post(reverse("account"), {"form": "email", "email": address})
        assert Client().get(link).status_code == status


@pytest.mark.parametrize(
    ("guesser", "status", "stranger"),
    [("2001:db8::{}", 429, "2001:db8:0:1::1"), ("::ffff:192.0.2.{}", 404, "::ffff:192.0.2.99")],
)
def test_one_ipv6_network_is_one_guesser(client, guesser, status, stranger):
    statuses = [client.get("/j/x/", REMOTE_ADDR=guesser.format(n)).status_code for n in range(31)]
    assert statuses == [404] * 30 + [status]
    assert client.get("/j/x/", REMOTE_ADDR=stranger).status_code == 404


@pytest.mark.parametrize("prefix", ["link", "j", "join"])
def test_guessing_links_is_throttled_but_a_right_token_still_works(client, api, prefix):
    statuses = [client.get(f"/{prefix}/guess{n}/").status_code for n in range(31)]
    assert statuses == [404] * 30 + [429]
    assert api.get(reverse("api-projects")).status_code == 200


def test_signing_in_leads_only_to_daings_own_pages():
    create_user("thida", PASSWORD)
    assert sign_in("thida", PASSWORD, next="//elsewhere.example/").url == "/"
    assert sign_in("thida", PASSWORD, next="/account/").url == "/account/"


def test_a_revoked_token_stops_working(api):
    made = api.post(reverse("api-tokens"), {"name": "script"}).json()
    script = Client(headers={"Authorization": f"Bearer {made['secret']}"})
    assert script.get(reverse("api-projects")).status_code == 200
    api.delete(reverse("api-token", args=[made["id"]]))
    assert script.get(reverse("api-projects")).status_code == 401


def test_a_misspelt_field_changes_no_role(project, api, editor):
    member = project.memberships.order_by("pk").last()
    url = reverse("api-member", args=[project.pk, member.pk])
    assert api.put(url, {"role": "owner", "nmae": "Mya"}).data == {
        "nmae": "There is no such field."
    }
    assert project.memberships.get(pk=member.pk).role == "editor"
    assert api.put(url, {"id": member.pk, "name": "Mya", "role": "viewer"}).data["role"] == "viewer"


def test_a_project_keeps_an_owner(project, api, editor):
    own, other = project.memberships.order_by("pk")
    assert api.delete(reverse("api-member", args=[project.pk, own.pk])).status_code == 400
    api.put(reverse("api-member", args=[project.pk, other.pk]), {"role": "owner"})
    assert api.delete(reverse("api-member", args=[project.pk, own.pk])).status_code == 204
    assert api.get(reverse("api-projects")).json()["results"] == []


def test_an_editor_can_neither_invite_nor_delete(project, editor, client_for):
    client = client_for(editor)
    for route in ("project-people", "project-delete"):
        data = {"role": "owner", "confirm": project.name}
        assert client.post(reverse(route, args=[project.pk]), data).status_code == 403


def test_commands_never_write_into_a_strangers_default_project(owner, outsider):
    theirs = create_project(outsider, "Default project")
    assert project_for_command(None, create=True) != theirs
    assert Project.objects.filter(memberships__user=owner).count() == 1


def test_links_stay_out_of_logs_and_referrers(client):
    record = logging.makeLogRecord({"msg": "Failed: /j/abc123/ and /link/def456/"})
    assert SecretFreeFormatter().format(record) == "Failed: /j/[secret]/ and /link/[secret]/"
    assert client.get(links.set_up_link())["Referrer-Policy"] == "strict-origin"


def test_changing_the_address_needs_the_password(owner, client_for):
    owner.set_password("a long enough phrase")
    owner.save()
    client = client_for(owner)
    for password, stored in (("", ""), ("a guess", ""), ("a long enough phrase", "a@example.org")):
        form = {"form": "email", "email": "a@example.org", "current": password}
        client.post(reverse("account"), form)
        owner.refresh_from_db()
        assert owner.email == stored


def test_look_alike_names_from_an_earlier_version_are_folded_and_found_by_index(db):
    # SQLite's own idea of case let these in. `bulk_create` leaves the new column empty.
    User.objects.bulk_create(User(username=name) for name in ("Straße", "STRASSE", "Other"))
    migration = import_module("ground.accounts.migrations.0003_folded_name")
    migration.fold_names(apps, SimpleNamespace(connection=connection))
    with CaptureQueriesContext(connection) as queries:
        found = [User.objects.called(name).username for name in ("STRASSE", "Straße", "strasse ")]
    assert found == ["STRASSE", "Straße", "Straße"]
    assert all("WHERE" in query["sql"] for query in queries)
