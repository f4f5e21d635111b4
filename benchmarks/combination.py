"""Combined systems on WMT23, made by Daing's own commands in a folder of their own.

python -m benchmarks.combination [en-de] [he-en]
"""

import json
import os
import sys
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support import PUBLIC_DATA
from daing.cli import main as commands


def daing(*arguments: object) -> None:
    with redirect_stdout(sys.stderr):
        commands(list(map(str, arguments)), standalone_mode=False)


def combined(pair: str, folder: Path) -> list[dict]:
    languages = "--from", pair[:2], "--to", pair[3:]
    daing("import-study", PUBLIC_DATA / "wmt23", "--dataset", pair, *languages)
    for target, method in product(("chrf", "mqm"), ("mert", "pro")):
        options = "--system", f"{method} on {target}", "--method", method
        daing("combine", "--dataset", pair, "--tune-on", target, *options)
    output = folder / f"{pair}.json"
    daing("export", "combination", "--dataset", pair, "--format", "json", "--output", output)
    return json.loads(output.read_text("utf-8"))


def main() -> None:
    with TemporaryDirectory() as folder:
        os.environ["DAING_DATA_DIR"] = folder
        os.environ.pop("DATABASE_URL", None)
        for pair in sys.argv[1:] or ("en-de", "he-en"):
            lines = {}
            for row in combined(pair, Path(folder)):
                cells = f"{row['score']:.3f} on {row['n']:,} segments"
                if row["role"] == "combination":
                    cells += ", {difference:+.3f} ({ci_low:+.3f} to {ci_high:+.3f})".format(**row)
                if row["role"] != "system":
                    lines[row["metric"], row["role"], row["system"]] = cells
            for key, cells in sorted(lines.items()):
                print(pair, *key, cells, sep=" | ")


if __name__ == "__main__":
    main()
