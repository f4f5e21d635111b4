"""The files of an import, whether they came one by one, in a folder or in a ZIP archive."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from corpora.formats.files import InputFile, check_size, distinct_names
from corpora.formats.limits import MAX_FILES_IN_A_FOLDER
from ground.errors import InputError


def check_amount(sizes: Sequence[int]) -> None:
    if len(sizes) > MAX_FILES_IN_A_FOLDER:
        raise InputError(f"An import can have at most {MAX_FILES_IN_A_FOLDER:,} files.")
    check_size(sum(sizes))


def is_hidden(path: str) -> bool:
    """Operating systems and Excel leave such files in folders and archives."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(path).parts)


def read_paths(paths: Sequence[str]) -> list[InputFile]:
    """A folder stands for the files in it."""
    found = []
    for path in map(Path, paths):
        if path.is_dir():
            files = filter(Path.is_file, sorted(path.rglob("*")))
            found += [file for file in files if not is_hidden(file.relative_to(path).as_posix())]
        else:
            found.append(path)
    for path in found:
        check_size(path.stat().st_size, str(path))
    check_amount([path.stat().st_size for path in found])
    return list(map(InputFile.from_path, found, distinct_names([p.as_posix() for p in found])))


def unpacked(files: Sequence[InputFile]) -> list[InputFile]:
    """Replace each ZIP archive with its files. Their sizes are checked before they are read."""
    found = [file for file in files if file.suffix != ".zip"]
    for file in (file for file in files if file.suffix == ".zip"):
        try:
            with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
                members = [
                    m for m in archive.infolist() if not (m.is_dir() or is_hidden(m.filename))
                ]
                check_amount([len(f.data) for f in found] + [m.file_size for m in members])
                for member in sorted(members, key=lambda member: member.filename):
                    with archive.open(member) as stream:
                        found.append(InputFile(member.filename, stream.read(member.file_size)))
        except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError, OSError):
            message = "The archive is damaged or has a password. Unpack it, and choose its files."
            raise file.error(message) from None
    if not found:
        raise InputError("There are no files in it.", file=files[0].name if files else "")
    names = distinct_names([file.name for file in found])
    return [InputFile(name, file.data) for name, file in zip(names, found, strict=True)]
