import io

import pytest
import sacrebleu
import sentencepiece
from django.core.files.uploadedfile import SimpleUploadedFile
from sacrebleu.tokenizers import tokenizer_spm

from corpora.models import Dataset
from evaluation.metrics import options, tokens
from evaluation.metrics.base import Settings
from evaluation.metrics.registry import METRICS

# These sentences are model-written.
TEXTS = {
    "en": ["I will go to Yangon by train tomorrow.", "The library was closed today."],
    "ja": ["私は明日、電車でヤンゴンに行きます。", "図書館は今日、閉まっていました。"],
    "ja-out": ["私は明日、バスでヤンゴンに行きます。", "今日は図書館が閉まっていました。"],
    "ko": ["저는 내일 기차로 양곤에 갑니다.", "도서관은 오늘 문을 닫았습니다."],
    "ko-out": ["저는 내일 버스로 양곤에 갑니다.", "오늘은 도서관이 문을 닫았습니다."],
}


def expected(language, name):
    return sacrebleu.corpus_bleu(TEXTS[f"{language}-out"], [TEXTS[language]], tokenize=name).score


@pytest.fixture
def files(tmp_path):
    for name, lines in TEXTS.items():
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    return tmp_path


@pytest.fixture
def score(cli, files):
    def run(language, name, **more):
        texts = "--reference", files / language, "--translation", files / f"{language}-out"
        return cli("score", *texts, "--to", language, "--tokeniser", name, **more)

    return run


@pytest.fixture
def model_folder(tmp_path, monkeypatch):
    for module in (sacrebleu.utils, tokenizer_spm):
        monkeypatch.setattr(module, "SACREBLEU_DIR", str(tmp_path))
    (tmp_path / "models").mkdir()
    yield tmp_path / "models"
    tokens._loaded.cache_clear()
    tokens._named.cache_clear()


def test_every_tokeniser_of_sacrebleu_is_offered():
    assert set(options.TOKENISERS) == set(sacrebleu.BLEU.TOKENIZERS)


@pytest.mark.parametrize(
    ("language", "name"),
    [("ja", "ja-mecab"), ("ja", "zh"), ("ko", "ko-mecab"), ("ko", "intl"), ("ko", "none")],
)
def test_the_command_gives_sacrebleus_bleu_with_that_tokeniser(score, language, name):
    assert f"bleu,{expected(language, name)},nrefs:1|case:mixed|eff:no|tok:{name}|" in (
        score(language, name).stdout
    )


def test_spbleu_names_its_missing_model_and_then_equals_sacrebleus(score, model_folder):
    path = model_folder / "flores200sacrebleuspm"
    assert f"save it as {path}" in score("ja", "flores200", check=False).stderr
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXTS["ja"] + TEXTS["ja-out"]),
        model_writer=model,
        vocab_size=45,
        hard_vocab_limit=False,
        minloglevel=2,
    )
    path.write_bytes(model.getvalue()[:50])
    assert "missing or damaged" in score("ja", "flores200", check=False).stderr
    path.write_bytes(model.getvalue())
    assert f"bleu,{expected('ja', 'flores200')}," in score("ja", "flores200").stdout


def test_the_choice_changes_only_the_metrics_that_count_words():
    changed = [
        key
        for key in ("bleu", "chrf", "chrf++", "ribes", "ter", "character", "meteor", "hter")
        if METRICS[key].scorer(Settings("my")).settings
        != METRICS[key].scorer(Settings("my", tokeniser="intl")).settings
    ]
    assert changed == ["bleu", "ribes", "meteor"]


def test_a_dataset_takes_its_tokeniser_from_an_import_its_page_or_the_api(
    project, cli, files, researcher, api, run_jobs, scores_of, monkeypatch
):
    arguments = ["import", "--dataset", "ja", "--from", "en", "--to", "ja"]
    arguments += ["--source", files / "en", "--reference", files / "ja"]
    arguments += ["--system", f"mt={files / 'ja-out'}"]
    cli(*arguments, "--tokeniser", "ja-mecab")
    dataset = Dataset.objects.get(name="ja")

    def bleu():
        run_jobs()
        return scores_of(dataset, "bleu")["mt"]["score"]

    assert bleu() == expected("ja", "ja-mecab") != expected("ja", "char")
    url = f"/api/v1/datasets/{dataset.id}/metrics/"
    assert api.put(url, {"chrf_beta": 3}).json()["tokeniser"] == "ja-mecab"
    assert api.put(url, {"tokeniser": "zh"}).json()["chrf_beta"] == 3
    assert bleu() == expected("ja", "zh")
    page = f"/datasets/{dataset.id}/metrics/"
    assert 'value="zh" selected' in researcher.get(page).text
    researcher.post(page + "options/", {"chrf_beta": 2, "tokeniser": ""})
    assert bleu() == expected("ja", "char")
    cli(*arguments, "--tokeniser", "intl")
    assert bleu() == expected("ja", "intl")

    monkeypatch.setitem(options._PACKAGES, "ja-mecab", ("no_such_package",))
    refusals = [
        api.put(url, {"tokeniser": "ja-mecab"}).text,
        researcher.post(page + "options/", {"tokeniser": "ja-mecab"}, follow=True).text,
        cli(*arguments, "--tokeniser", "ja-mecab", check=False).stderr,
    ]
    assert all("ja-mecab tokeniser is not installed" in refusal for refusal in refusals)
    assert bleu() == expected("ja", "intl")


def test_uploaded_files_can_be_scored_with_a_tokeniser(api, files):
    given = {
        field: SimpleUploadedFile(name, (files / name).read_bytes())
        for field, name in (("translation", "ko-out"), ("reference", "ko"))
    }
    given |= {"to": "ko", "tokeniser": "ko-mecab"}
    scores = api.post("/api/v1/score/", given, format="multipart").json()["scores"]
    assert scores[0]["score"] == expected("ko", "ko-mecab")
