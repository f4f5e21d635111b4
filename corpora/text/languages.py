"""Language codes, names and scripts, from ICU's copy of the CLDR."""

import re
from functools import cache, lru_cache

import icu
import regex

from ground.errors import InputError

_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?", re.IGNORECASE)
_ENGLISH = icu.Locale("en")

# Languages of Myanmar for which the CLDR has no English name.
_MORE_NAMES = {
    "blk": "Pa'O",
    "cfm": "Falam Chin",
    "cnh": "Hakha Chin",
    "ctd": "Tedim Chin",
    "kjp": "Eastern Pwo Karen",
    "ksw": "S'gaw Karen",
    "mnw": "Mon",
    "rki": "Rakhine",
}
# "mon" is also a code for Mongolian, which has the shorter mn.
_OTHER_SPELLINGS = {"myanmar": "my", "mon": "mnw", "မြန်မာ": "my", "ဗမာ": "my", "အင်္ဂလိပ်": "en"}
_OTHER_SPELLINGS |= dict.fromkeys(("jinghpaw", "jingpho", "jingpo"), "kac")

# The CLDR names a writing system where Unicode names each of its scripts.
_COMBINED_SCRIPTS = {
    "Hans": ("Hani",),
    "Hant": ("Hani",),
    "Jpan": ("Hani", "Hira", "Kana"),
    "Kore": ("Hang", "Hani"),
    "Aran": ("Arab",),
}
_SECOND_SCRIPTS = {"sr": "Latn", "bs": "Cyrl", "uz": "Cyrl", "az": "Cyrl", "kk": "Latn"}


def normalise_language(code: str) -> str:
    """The shortest standard tag for a code or name: `mya`, `mya_Mymr` and `Burmese` give `my`."""
    typed = code.strip().replace("_", "-")
    if named := _codes_by_name().get(typed.casefold()):
        return named
    if match := _TAG.fullmatch(typed):
        # A code may stand for a language with its region or script: prs is fa-AF.
        canonical = icu.Locale.createCanonical(match[1].lower())
        language, region = canonical.getLanguage(), (match[3] or canonical.getCountry()).upper()
        usual_script = _usual_script(f"{language}-{region}" if region else language)
        script = (match[2] or canonical.getScript()).title()
        if language and usual_script and (not script or _is_script(script)):
            # Chinese is written both ways, so there even the usual script is worth stating.
            if script == usual_script == _usual_script(language) and language != "zh":
                script = ""
            return "-".join(filter(None, (language, script, region)))
    raise InputError(
        f"“{code}” is not a known language. Use a code such as my (Burmese), en (English) or pt-BR."
    )


@lru_cache(maxsize=256)
def language_name(code: str) -> str:
    return _MORE_NAMES.get(code) or str(icu.Locale(code).getDisplayName(_ENGLISH))


@lru_cache(maxsize=256)
def base_language(code: str) -> str:
    return code.replace("_", "-").partition("-")[0].lower()


@lru_cache(maxsize=256)
def is_burmese(code: str) -> bool:
    return base_language(code) in ("my", "mya", "bur")


@lru_cache(maxsize=256)
def scripts_of(code: str) -> tuple[str, ...]:
    """ISO 15924 codes of the scripts that a language is written in, the main one first."""
    script = _usual_script(code)
    if not (script and _is_script(script)):
        return ()
    if second := _SECOND_SCRIPTS.get(code):
        return (script, second)
    return _COMBINED_SCRIPTS.get(script, (script,))


@cache
def known_languages() -> list[tuple[str, str]]:
    """Codes and names to offer in a form, by name. Other valid codes are accepted too."""
    codes = {icu.Locale.createCanonical(c).getLanguage() for c in icu.Locale.getISOLanguages()}
    named = {code: language_name(code) for code in codes | set(_MORE_NAMES) if code}
    usable = [(code, name) for code, name in named.items() if name != code and _usual_script(code)]
    return sorted(usable, key=lambda pair: pair[1])


@cache
def _codes_by_name() -> dict[str, str]:
    # A name of three letters or fewer (Ga, Fon) could be another language's code.
    names = {name.casefold(): code for code, name in known_languages() if len(name) > 3}
    return names | _OTHER_SPELLINGS


def _is_script(code: str) -> bool:
    return code in _COMBINED_SCRIPTS or _is_unicode_script(code)


def _is_unicode_script(code: str) -> bool:
    try:
        regex.compile(rf"\p{{Script={code}}}")
    except regex.error:
        return False
    return True


def _usual_script(code: str) -> str:
    locale = icu.Locale(code)
    locale.addLikelySubtags()
    return str(locale.getScript())
