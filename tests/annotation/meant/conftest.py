from tests.annotation.workspace.browser.conftest import (  # noqa: F401
    assert_accessible,
    workspace_for,
)
