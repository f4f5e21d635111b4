import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    return Path(os.environ.get("DAING_DATA_DIR") or user_data_path("daing")).expanduser().resolve()
