"""Write a word in another language's script, by its sound."""

import re
from contextlib import suppress
from functools import cache

import icu

from corpora.text.languages import is_burmese, scripts_of
from corpora.text.syllables import syllables


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


# These tables are model-written, from the usual ways of spelling foreign and Burmese names.
_ONSETS = _table(
    "=အ b=ဘ bl=ဘလ br=ဘရ ch=ချ d=ဒ dr=ဒရ f=ဖ fl=ဖလ fr=ဖရ g=ဂ gl=ဂလ gr=ဂရ h=ဟ j=ဂျ k=က kl=ကလ kr=ခရ "
    "kw=ကွ l=လ m=မ n=န p=ပ pl=ပလ pr=ပရ r=ရ s=ဆ sh=ရှ sk=စက sp=စပ st=စတ sw=ဆွ t=တ th=သ tr=ထရ v=ဗ "
    "w=ဝ y=ယ z=ဇ gy=ဂျ ht=ထ kh=ခ ky=ကျ my=မြ ny=ည py=ပြ shw=ရွှ"
)
_OPEN_RHYMES = _table("a=ာ e=ီ i=ီ o=ို u=ူ ee=ီ ea=ီ ie=ီ oo=ူ ai=ေ ei=ေ au=ော ou=ူ oi=ွိုင်")
_BARE_CONSONANTS = _ONSETS | {"s": "စ"}
_NASAL_RHYMES = _table("a=န် e=န် i=င် o=ွန် u=န် ai=ိန် ou=ောင်")
_STOPPED_RHYMES = _table("a=က် e=က် i=စ် o=ော့ u=တ် ai=ိတ် ou=ောက်")
_LONG_RHYMES = _table("ar=ာ or=ော် aw=ော်")
_FINALS = _table("s=စ် l=လ် f=ဖ် v=ဗ် z=ဇ်")
_PLAIN_SPELLINGS = {
    "ph": "f",
    "qu": "kw",
    "x": "ks",
    "c(?=[eiy])": "s",
    "ck|c(?!h)|q": "k",
    "(?<=[aeou])y(?![aeiou])": "i",
    "y(?![aeiou])": "i",
    "(?<=[aeiou][^aeiour])e$": "",
    r"([^aeiou])\1": r"\1",
    "er(?![aeiou])": "ar",
}
_LATIN_SYLLABLE = re.compile(
    f"({'|'.join(sorted(_ONSETS, key=len, reverse=True))})"
    f"({'|'.join(sorted(_OPEN_RHYMES, key=len, reverse=True))})"
    f"((?:(?!(?:{'|'.join(_ONSETS)})[aeiou])[^aeiou])*)"
)
_LETTERS = _table(
    "A=အေ B=ဘီ C=စီ D=ဒီ E=အီး F=အက်ဖ် G=ဂျီ H=အိတ်ချ် I=အိုင် J=ဂျေ K=ကေ L=အယ်လ် M=အမ် N=အန် O=အို "
    "P=ပီ Q=ကျူ R=အာ S=အက်စ် T=တီ U=ယူ V=ဗီ W=ဒဗလျူ X=အိတ်စ် Y=ဝိုင် Z=ဇက်"
)
_TAKES_A_HIGH_TONE = re.compile("(?:(?<=[ာါီူု])(?<!ေ.)|(?<=[ငန]်))$")
_TALL_AA = re.compile("(?<=[ခဂငဒပဝ])(ေ?)ာ")

# ICU gives a Burmese syllable's sounds, and names spell them like this.
_NAME_SPELLINGS = _table(
    "t͡ɕʰ=ch t͡ɕ=ky d͡ʑ=gy kʰ=kh pʰ=ph tʰ=ht sʰ=s ʃ=sh θ=th ð=th ŋ=ng ɲ=ny j=y ɹ=r ɡ=g "
    "aʊɴ=aung aʊʔ=auk aɪɴ=aing aɪʔ=aik oʊɴ=on oʊʔ=ok eɪɴ=ein eɪʔ=eik ɪɴ=in ɪʔ=it ʊɴ=un ʊʔ=ut "
    "ɛʔ=et aʔ=at ɴ=n ʔ= ɔ=aw ɛ=e e=ay ə=a"
)
_SOUND = re.compile("|".join(sorted(_NAME_SPELLINGS, key=len, reverse=True)))
_TONES = "NFD; [\u0300\u0301\u032f\u0330\u0325.] Remove"


def transliterations(word: str, source_language: str, target_language: str) -> list[str]:
    """The likeliest comes first. There are none for a script that ICU cannot write."""
    script = (scripts_of(target_language) or ("Latn",))[0]
    if script in scripts_of(source_language):
        return [word]
    if is_burmese(source_language):
        parts = [_as_in_names(syllable) for syllable in syllables(word)]
        latin = [" ".join(parts).title(), "".join(parts).title()]
    else:
        latin = [_convert("Any-Latin; Latin-ASCII", word)]
    if is_burmese(target_language):
        first = _into_burmese(latin[0])
        spelt = "".join(_LETTERS.get(letter, "") for letter in word) if word.isupper() else ""
        found = [spelt, first, _TAKES_A_HIGH_TONE.sub("း", first)]
    else:
        found = latin if script == "Latn" else [_convert(f"Latin-{script}", latin[-1])]
    return list(dict.fromkeys(filter(None, found)))


def _as_in_names(syllable: str) -> str:
    sounds = _convert(f"my-my_FONIPA; {_TONES}", syllable)
    return _SOUND.sub(lambda found: _NAME_SPELLINGS[found[0]], sounds)


def _into_burmese(word: str) -> str:
    spelling = re.sub("[^a-z]", "", word.lower())
    for pattern, plain in _PLAIN_SPELLINGS.items():
        spelling = re.sub(pattern, plain, spelling)
    # A word may begin with more consonants than one Burmese syllable can.
    spare = spelling[: first.start()] if (first := _LATIN_SYLLABLE.search(spelling)) else ""
    written = "".join(_BARE_CONSONANTS.get(letter, "") for letter in spare) + "".join(
        _ONSETS[onset] + _rhyme(vowel, coda)
        for onset, vowel, coda in _LATIN_SYLLABLE.findall(spelling)
    )
    return _TALL_AA.sub(r"\1ါ", written)


def _rhyme(vowel: str, coda: str) -> str:
    """A Burmese syllable ends in a vowel, a nasal or a stop. Other endings are written after it."""
    after = _FINALS.get(coda[-1:], "")
    if coda[:1] and coda[0] in "mnbdgkpt":
        rhymes = _NASAL_RHYMES if coda[0] in "mn" else _STOPPED_RHYMES
        return rhymes.get(vowel, rhymes[vowel[0]]) + after
    if ending := _LONG_RHYMES.get(vowel + coda[:1]):
        return ending + after
    return _OPEN_RHYMES[vowel] + after


def _convert(rules: str, text: str) -> str:
    converter = _transliterator(rules)
    return str(converter.transliterate(text)) if converter else ""


@cache
def _transliterator(rules: str) -> icu.Transliterator | None:
    with suppress(icu.ICUError):
        return icu.Transliterator.createInstance(rules)
    return None
