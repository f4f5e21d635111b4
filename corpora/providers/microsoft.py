from collections.abc import Sequence
from urllib.parse import urlencode

from corpora.providers.base import Limits, Result, Source, TranslationService
from corpora.providers.failures import ServiceError, Stop, TooLarge
from corpora.providers.language_codes import standard_codes
from corpora.providers.transport import Reply


class Microsoft(TranslationService):
    name = "microsoft"
    label = "Microsoft Translator"
    about = "Azure Translator 3.0. It has no tones: collect Bing's by hand."
    default_url = "https://api.cognitive.microsofttranslator.com"
    default_model = "Translator 3.0"
    # A request may hold 50,000 characters, but the free tier allows only 33,300 in a minute.
    limits = Limits(texts=1000, characters=30_000, per_minute=666_000)
    codes = standard_codes(
        "zh-Hans zh-Hant sr-Cyrl sr-Latn mn-Cyrl mn-Mong iu iu-Latn pt pt-pt fr fr-ca fa prs "
        "nb kmr lug nya run gom tlh-Latn"
    ) | {"ku": "ckb", "mww": "hmn"}
    dollars_per_million = 10
    price_note = "At US$10 a million characters. The free tier gives 2 million each month."

    def headers(self) -> dict[str, str]:
        headers = {"Ocp-Apim-Subscription-Key": self.connection.key}
        if self.connection.region:
            headers["Ocp-Apim-Subscription-Region"] = self.connection.region
        return headers

    def characters(self, source: Source) -> int:
        """Microsoft counts an emoji as two."""
        return len(source.text.encode("utf-16-le")) // 2

    def translate(self, sources: Sequence[Source]) -> list[Result]:
        query = {
            "api-version": "3.0",
            "from": self.source_code(),
            "to": self.target_code(),
        }
        reply = self.request(f"/translate?{urlencode(query)}", [{"Text": s.text} for s in sources])
        return self.results(reply.body, len(sources), "translations", 0, "text")

    def classify(self, reply: Reply) -> ServiceError:
        code = str(reply.get("error", "code"))
        if code in ("400050", "400072", "400077"):
            return TooLarge(self.explain("found the text too long", reply))
        if code in ("400019", "400023", "400035", "400036"):
            return Stop(self.explain("does not translate between these languages", reply))
        if code in ("400021", "400074"):
            return Stop(self.explain("did not understand the request. Check the address", reply))
        if code == "403001":
            return self.quota_spent(reply)
        if reply.status == 401:
            return Stop(self.explain("refused the key. Check the key and its region", reply))
        return super().classify(reply)
