from collections.abc import Sequence

from corpora.providers.base import Limits, Result, Source, TranslationService
from corpora.providers.failures import ServiceError
from corpora.providers.language_codes import service_code, standard_codes
from corpora.providers.options import Option
from corpora.providers.transport import Reply

FREE_URL = "https://api-free.deepl.com"
# DeepL takes a variety only for the language that it writes.
TARGET_VARIETIES = standard_codes("en-US en-GB es es-419 pt-BR pt-PT zh-Hans zh-Hant")


class DeepL(TranslationService):
    name = "deepl"
    label = "DeepL"
    about = "The DeepL API, with a free or a paid key."
    default_url = "https://api.deepl.com"
    default_model = "DeepL API v2"
    limits = Limits(texts=50, body_bytes=128 * 1024)
    codes = standard_codes("nb tl kmr fa prs gom")
    dollars_per_million = 25
    price_note = "At US$25 a million characters. A free key gives 500,000 each month."
    option_list = (
        Option(
            "english",
            "Kind of English",
            "EN-US",
            choices={"EN-US": "American", "EN-GB": "British"},
            help="Used when translating into English.",
        ),
    )

    @property
    def url(self) -> str:
        is_free = self.connection.key.endswith(":fx")
        return self.connection.url or (FREE_URL if is_free else self.default_url)

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"DeepL-Auth-Key {self.connection.key}".strip()}

    def target_code(self) -> str:
        target = self.options["english"] if self.target == "en" else self.target
        return service_code(target, {**self.codes, **TARGET_VARIETIES}, is_target=True)

    def translate(self, sources: Sequence[Source]) -> list[Result]:
        # No `formality`: DeepL refuses it for Burmese and English, or silently ignores it.
        body = {
            "text": [source.text for source in sources],
            "source_lang": self.source_code().upper(),
            "target_lang": self.target_code().upper(),
        }
        items = self.request("/v2/translate", body).get("translations")
        return self.results(items, len(sources), "text")

    def check_key(self) -> str:
        reply = self.request("/v2/usage")
        used, limit = reply.get("character_count"), reply.get("character_limit")
        if isinstance(used, int) and isinstance(limit, int):
            return f"The key works. {used:,} of {limit:,} characters are used."
        return super().check_key()

    def classify(self, reply: Reply) -> ServiceError:
        if reply.status == 456:
            return self.quota_spent(reply)
        if reply.status == 529:
            return self.rate_limited(reply)
        return super().classify(reply)
