import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.annotation.workspace.browser.conftest import assert_accessible, workspace_for
from tests.annotation.workspace.conftest import make_campaign, phone_for

__all__ = ["assert_accessible", "make_campaign", "phone_for", "workspace_for"]


@pytest.fixture
def upload(api):
    """Send files through the API. For one file, give its outcome alone."""

    def send(campaign, *contents, name="returned"):
        files = [SimpleUploadedFile(name, content) for content in contents]
        url = f"/api/v1/campaigns/{campaign.pk}/judges/answers/"
        response = api.post(url, {"files": files}, format="multipart")
        assert response.status_code == 200, response.content
        return response.json() if len(files) > 1 else response.json()[0]

    return send
