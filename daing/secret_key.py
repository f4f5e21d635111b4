import secrets
from pathlib import Path

from filelock import FileLock

from ground.folders import replacing


def stored_secret_key(data_dir: Path) -> str:
    """Return the installation's key, making it on first use."""
    path = data_dir / "secret_key"
    if not path.exists():
        # A web process and a worker may start together, and must end up with the same key.
        with FileLock(data_dir / "secret_key.lock"):
            if not path.exists():
                with replacing(path) as file:
                    file.write(secrets.token_urlsafe(48).encode())
    return path.read_text().strip()
