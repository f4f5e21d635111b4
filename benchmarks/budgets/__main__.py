"""Replays real ratings through each design, at a tenth of a full campaign's ratings.

Run `python -m benchmarks.budgets` for WMT23 and TED, or name folders in mt-metrics-eval's layout.
"""

import argparse
import os
from pathlib import Path

import django

from benchmarks.support import PUBLIC_DATA


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--share", type=float, default=0.1, help="of a full campaign's ratings")
    arguments = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "daing.settings"
    django.setup()
    from benchmarks.budgets import rated_sets, replay

    folders = arguments.folders or [PUBLIC_DATA / "wmt23"]
    sets = [each for folder in folders for each in rated_sets.from_folder(folder)]
    if not arguments.folders:
        sets.append(rated_sets.from_ted())
    replay.print_tables(sets, arguments.share, range(arguments.draws))


if __name__ == "__main__":
    main()
