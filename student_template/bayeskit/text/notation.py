"""The notations of a number, rewritten as plain words so that a line can be split at its spaces."""

import re
lazy import unicodedata

DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
EXPONENT = r"(?:[eE][-+]?\d+)?"
LATEX_FRACTION = r"(?<!\d)\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}"
"""A digit before it would make a mixed number, which is not read."""
FRACTION_CHARACTER = "[¼-¾⅐-⅞]"
SUPERSCRIPTS = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")

_LOOK_ALIKES = str.maketrans("−–—‐‑⁄∕÷％", "-----///%")
_ONE_CHARACTER = re.compile(rf"(?<![\d.])([0-9]{{0,9}})({FRACTION_CHARACTER})(?![\d⁰¹²³⁴-⁹^])")
_WORDS = "one two three four five six seven eight nine ten"
_COUNTS = {word: count for count, word in enumerate(_WORDS.split(), 1)} | {"twenty": 20, "a": 1}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_COUNT = rf"[1-9]\d{{0,2}}(?:,\d{{3}}){{1,4}}|\d{{1,15}}|{'|'.join(_COUNTS)}"
# Before an ordinary word it may be no ratio at all, as in "3 in 10 steps".
_ONE_IN = re.compile(
    rf"(?<![\w./-])(?<!\d,)({_COUNT})(?: chances?)?[ -](?:in|out of)(?: every)?[ -]({_COUNT})"
    rf"(?: ({'|'.join(_SCALES)}))?(?![\w/^]|[.,]\d| \d{{3}}\b| (?!chance|prob)[a-z]{{3}})",
    re.IGNORECASE | re.ASCII,
)
_RAISED = re.compile(r"(?<=10)[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_TIMES = r"[x×*·⋅]|\\times|\\cdot"
_POWER = r"(?:[({]([-+]?\d{1,3})[)}]|([-+]?\d{1,3}))(?!\.?\d)"
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"(?<=\d)\{,\}(?=\d)", ","),
        (r"(?<=\d)(?:\\,|[\u2009\u202f])(?=\d{3}(?!\d))", ""),
        # In `1/2 × 10^3` the power of ten is not part of the denominator.
        (rf"(?<![\w.,^])(?<![e^]-)(\d++ ?/ ?\d++)(?= ?(?:{_TIMES}) ?10 ?(?:\^|\*\*))", r"(\1)"),
        (rf"(?<=[\d.]) ?(?:{_TIMES}) ?10 ?(?:\^|\*\*) ?{_POWER}", r"e\1\2"),
        (rf"(?<![\w.])(?<!\d,)10\^{_POWER}", r"1e\1\2"),
        (LATEX_FRACTION, r"\1/\2"),
        (r"\b(?:np|numpy)\.(?:float|int)\d*\(([^()]*)\)", r"\1"),
        (r"(?<=[\d.]) ?(?:\\?%|per ?cent\b)", "%"),
        (r"(?<=\d) ?/ ?(?=\.?\d)", "/"),
    )
]

_FIRST = rf"-?\(*+-?(?:\d++(?:[.,]\d++|\.)?|\.\d++){EXPONENT}%?\)*+"
_FURTHER = rf"(?:\s*+(?:{_TIMES}|[+/])\s*+| ?- ?)(?:[(\[] ?)*+-?[\w.,%]++[)\]]*+"
_EQUALS = r"[\s|]*+[=≈]\s*+"
# Within a row, `0 -0.5` is two cells. The equals sign is optional so that a long sum without one
# is scanned only once.
_ARITHMETIC = re.compile(
    rf"(?:\A\s*{_FIRST}|(?<![\w.(]){_FIRST}(?! -\S))(?:{_FURTHER})++"
    rf"({_EQUALS}(?:{_FIRST}(?:{_FURTHER})*+{_EQUALS})*+)?"
)


def plain_numbers(text: str) -> str:
    r"""The text with each number as one ASCII word.

    >>> plain_numbers(r"2.5 × 10⁻¹, \frac{1}{4}, −25 %, np.float64(0.25)")
    '2.5e-1, 1/4, -25%, 0.25'
    >>> plain_numbers("¼, 2½, 3 in 10,000, one in a million")
    '1/4, 5/2, 3/10000, 1/1000000'
    """
    if not text.isascii():
        text = _RAISED.sub(lambda power: f"^{power[0].translate(SUPERSCRIPTS)}", text)
        text = _ONE_CHARACTER.sub(_as_fraction, text).translate(_LOOK_ALIKES)
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    return _ONE_IN.sub(_as_ratio, text)


def _as_fraction(found: re.Match[str]) -> str:
    top, bottom = map(int, unicodedata.normalize("NFKC", found[2]).split("⁄"))
    return f"{int(found[1] or 0) * bottom + top}/{bottom}"


def _as_ratio(found: re.Match[str]) -> str:
    some, every = (_COUNTS.get(it.lower()) or int(it.replace(",", "")) for it in found.group(1, 2))
    every *= _SCALES[found[3].lower()] if found[3] else 1
    has_article = found[1].lower() == "a" or (found[2].lower() == "a" and not found[3])
    return found[0] if has_article or some > every else f"{some}/{every}"


def without_working(text: str, one_result: bool = False) -> str:
    """As `plain_numbers`, with each calculation replaced by the result that is written after it.

    In a line with only `one_result`, anything may come between the first operator and the last `=`.

    >>> without_working("1 0  0.3 * 0.4 = 12/100 = 0.12")
    '1 0  0.12'
    """
    text = plain_numbers(text)
    if not one_result:
        return _ARITHMETIC.sub(lambda found: "" if found[1] else found[0], text)
    working, _, result = text.replace("≈", "=").rpartition("=")
    start = _ARITHMETIC.search(working)
    return working[: start.start()] + result.lstrip() if start else text


def number_pattern(point: str = r"\.", fractions: bool = True) -> str:
    """A pattern for one number without its sign, in text that has been through `plain_numbers`.

    `point` is the pattern of the decimal mark. `read_number` gives the value of a match.
    """
    term = rf"(?:\d+{point}?\d*|\.\d+){EXPONENT}"
    return rf"[$£€]?{term}(?:/{term})?%?" if fractions else rf"[$£€]?{term}%?"
