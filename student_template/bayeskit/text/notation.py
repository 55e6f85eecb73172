"""The notations of a number, rewritten as plain words so that a line can be split at its spaces."""

import re

DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
EXPONENT = r"(?:[eE][-+]?\d+)?"
LATEX_FRACTION = r"(?<!\d)\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}"
"""A digit before it would make a mixed number, which is not read."""

_LOOK_ALIKES = str.maketrans("−–—‐‑⁄÷％", "-----//%")
_SUPERSCRIPTS = str.maketrans("⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹", "-+0123456789")
_RAISED = re.compile(r"(?<=10)[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_TIMES = r"[x×*·⋅]|\\times|\\cdot"
_POWER = r"(?:[({]([-+]?\d{1,3})[)}]|([-+]?\d{1,3}))(?!\.?\d)"
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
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
    """
    if not text.isascii():
        text = _RAISED.sub(lambda power: f"^{power[0].translate(_SUPERSCRIPTS)}", text)
        text = text.translate(_LOOK_ALIKES)
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    return text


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
