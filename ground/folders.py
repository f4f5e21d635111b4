import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_data_path


def data_folder() -> Path:
    return Path(os.environ.get("DAING_DATA_DIR") or user_data_path("daing")).expanduser().resolve()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """An earlier file stays whole until the new one is. Only its owner can read the new one."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
