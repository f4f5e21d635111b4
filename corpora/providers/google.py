from collections.abc import Sequence

from corpora.providers.base import Limits, Result, Source, TranslationService
from corpora.providers.failures import Rejected, ServiceError, Stop, TooLarge
from corpora.providers.language_codes import standard_codes
from corpora.providers.transport import Reply


class Google(TranslationService):
    name = "google"
    label = "Google Translate"
    about = "Google Cloud Translation v2, with an API key."
    default_url = "https://translation.googleapis.com"
    default_model = "Cloud Translation v2"
    limits = Limits(texts=128, body_bytes=100_000, per_minute=6_000_000)
    codes = standard_codes("zh-CN zh-TW pt pt-PT fr fr-CA ms ms-Arab pa pa-Arab mni-Mtei no gom")
    dollars_per_million = 20
    price_note = "At US$20 a million characters. The first 500,000 each month may be free."

    def headers(self) -> dict[str, str]:
        return {"x-goog-api-key": self.connection.key}

    def translate(self, sources: Sequence[Source]) -> list[Result]:
        body = {
            "q": [source.text for source in sources],
            "source": self.source_code(),
            "target": self.target_code(),
            # The default is HTML, which loses line breaks and turns quotes into entities.
            "format": "text",
        }
        items = self.request("/language/translate/v2", body).get("data", "translations")
        return self.results(items, len(sources), "translatedText")

    def classify(self, reply: Reply) -> ServiceError:
        # The cause may be in `message`, `errors` or `details`, as words or in camel case.
        said = str(reply.get("error")).lower().replace(" ", "").replace("_", "")
        if reply.status in (403, 429):
            if "dailylimit" in said or "perday" in said:
                return self.quota_spent(reply)
            if "ratelimitexceeded" in said or "perminute" in said:
                return self.rate_limited(reply)
        if reply.status == 400:
            if "apikey" in said:
                return self.bad_key(reply)
            if "toomanytext" in said or "toolong" in said or "payloadsize" in said:
                return TooLarge(self.explain("found the text too long", reply))
            if "languagepair" in said:
                return Stop(self.explain("does not translate between these languages", reply))
        if reply.status == 500 and reply.get("error"):
            # Google advises against repeating a request that met an internal error.
            return Rejected(self.explain("had an internal error", reply))
        return super().classify(reply)
