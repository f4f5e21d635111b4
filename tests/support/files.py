"""Build files as people save them. The sentences are model-written."""

import csv
import io
import json

import openpyxl
from odf import table, text
from odf.opendocument import OpenDocumentSpreadsheet

from corpora.formats.files import InputFile
from importing.reading.options import ReadOptions
from importing.reading.study import read_study

HELLO, THANKS, RAIN, RICE = "မင်္ဂလာပါ။", "ကျေးဇူးတင်ပါတယ်။", "မိုးရွာနေတယ်။", "ထမင်းစားပြီးပြီလား။"
ZAWGYI, ITS_UNICODE = "ျမန္မာႏိုင္ငံမွာ ေနထိုင္ပါတယ္။", "မြန်မာနိုင်ငံမှာ နေထိုင်ပါတယ်။"


def delimited(rows, encoding="utf-8", **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return buffer.getvalue().encode(encoding)


def json_lines(rows):
    return "".join(json.dumps(dict(zip(rows[0], r, strict=True))) + "\n" for r in rows[1:]).encode()


def xlsx(rows, **other_sheets):
    return workbook_of({**other_sheets, "Data": rows})


def workbook_of(sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, cells in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in cells:
            sheet.append(row)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def ods(rows, **repeats):
    sheet = table.Table(name="Data")
    for cells in rows:
        sheet.addElement(row := table.TableRow(numberrowsrepeated=repeats.get("down", 1)))
        for value in cells:
            cell = table.TableCell(
                valuetype="string", numbercolumnsrepeated=repeats.get("across", 1)
            )
            for line in value.split("\n"):
                cell.addElement(text.P(text=line))
            row.addElement(cell)
    document = OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet)
    document.write(buffer := io.BytesIO())
    return buffer.getvalue()


def input_files(contents):
    return [
        InputFile(name, data if isinstance(data, bytes) else data.encode())
        for name, data in contents.items()
    ]


def study_of(contents, **options):
    return read_study(input_files(contents), ReadOptions(**options))


def texts_study(contents, languages=("my", "en"), **options):
    source, target = languages
    direction = {"source_language": source, "target_language": target}
    return study_of(contents, expects="texts", **direction, **options).settled()


def read(contents, languages=("my", "en"), **options):
    [part] = texts_study(contents, languages, **options).parts
    return part.corpus


def read_ratings(file, **options):
    [part] = read_study([file], ReadOptions(expects="ratings", **options)).settled().parts
    return part.ratings


def texts_of(corpus):
    return [
        (e.key, e.document, e.source, e.tags, e.references, e.translations) for e in corpus.entries
    ]
