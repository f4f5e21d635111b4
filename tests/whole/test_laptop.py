"""A study that needs no browser and no data files, so that it can be run on any system."""

import csv
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import httpx

from tests.fakes.tunnel import Tunnel
from tests.support.site import Site, wait_for

SEGMENTS = 700
SCORES = {"Heron": 80, "Crow": 30}


def rate_everything(link):
    address, token = link.rstrip("/").split("/j/")
    headers, judgements = {"Authorization": f"Judge {token}"}, []
    with httpx.Client(base_url=address, headers=headers, verify=False, timeout=120) as phone:
        while True:
            body = {"consent": True, "want": 3, "judgements": judgements}
            reply = phone.post("/api/v1/judge/sync/", json=body).raise_for_status().json()
            assert all(receipt["status"] == "saved" for receipt in reply["receipts"])
            items = [item for passage in reply["passages"] for item in passage["items"]]
            if not items:
                return
            judgements = [
                {
                    "key": str(uuid4()),
                    "item": item["key"],
                    "answers": [
                        {"criterion": "score", "value": SCORES[item["slots"][0]["text"].split()[0]]}
                    ],
                }
                for item in items
            ]


def means(site):
    table = site.run("export", "scores", "--campaign", "ပထမ").stdout
    return {row["system"]: float(row["mean"]) for row in csv.DictReader(io.StringIO(table))}


def test_a_study_runs_in_a_folder_with_a_burmese_name(tmp_path):
    with Site(tmp_path / "ဒိုင် study") as site, Site(tmp_path / "other") as other:
        rows = ["source,reference,system,translation"] + [
            f"မြင်း {n} ကောင် ဝယ်ခဲ့သည်။,She bought {n} horses.,{name},{name} buys {n} horses."
            for n in range(SEGMENTS)
            for name in SCORES
        ]
        (site.folder / "စာ ၁.csv").write_text("\n".join(rows), "utf-8")
        site.env["PYTHONIOENCODING"] = "cp1252"  # As on Windows.
        site.run("user", "add", "သီတာ", "--password-stdin", input="လက်ဖက်သုပ် salad\n")
        api = site.api("သီတာ")
        site.start_web(*Tunnel(site).arguments)
        with httpx.Client(base_url=site.url, timeout=120) as browser:
            form = {"username": "သီတာ", "password": "လက်ဖက်သုပ် salad"}
            form["csrfmiddlewaretoken"] = browser.get("/sign-in/").cookies["csrftoken"]
            assert browser.post("/sign-in/", data=form).status_code == 302

        said = site.run("import", "စာ ၁.csv", "--dataset", "စမ်း", "--from", "my", "--to", "en")
        assert "စမ်း" in said.stdout + said.stderr
        design = [
            "--preset",
            "da",
            "--sample-size",
            "10",
            "--judges-per-item",
            "3",
            "--control-share",
            "0",
        ]
        site.run("campaign", "create", "ပထမ", "--dataset", "စမ်း", *design)
        judges = [api.post("campaigns/1/judges/", json={}).json() for _ in range(3)]
        with ThreadPoolExecutor(3) as phones:
            list(phones.map(rate_everything, [judge["link"] for judge in judges]))
        assert site.query("SELECT COUNT(DISTINCT judge_id) FROM annotation_judgement") == [(3,)]
        assert means(site) == SCORES

        api.get("campaigns/1/tables/scores.xlsx").raise_for_status()
        cached = set((site.folder / "data" / "cache").iterdir())
        erased = judges[0]
        place = f"campaigns/1/judges/{erased['id']}/"
        api.delete(place, params={"confirm": erased["pseudonym"]}).raise_for_status()
        wait_for(lambda: not all(path.exists() for path in cached))

        site.run("report", "--campaign", "ပထမ", "--output", "အစီရင်ခံစာ.zip")
        with zipfile.ZipFile(site.folder / "အစီရင်ခံစာ.zip") as report:
            assert any(name.endswith(".pdf") for name in report.namelist())
        site.run("backup", tmp_path / "မိတ္တူ.zip")
        other.run("restore", tmp_path / "မိတ္တူ.zip")
        assert means(other) == SCORES

        site.interrupt_web()
        assert site.web.wait(60) == 0 and "Traceback" not in site.log.read_text("utf-8")
