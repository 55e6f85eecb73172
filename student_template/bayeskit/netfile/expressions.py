"""The expressions of a rule, parsed into functions of the parents' states."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from bayeskit.netfile.blocks import Fault, Line
from bayeskit.netfile.rows import Family
from bayeskit.text.names import QUOTED, find_name, find_state, nearest, true_state, truth, unquote
from bayeskit.text.notation import number_pattern
from bayeskit.text.numbers import is_number, read_number

DEEPEST = 30

Setting = tuple[int, ...]
Formula = Callable[[Setting], Fraction]

_TOKEN = re.compile(
    rf"{QUOTED}|noisy[- ]or|{number_pattern(fractions=False)}(?![\w.])|\w+|[<>!=]=|\S",
    re.IGNORECASE,
)
_SPELLINGS = {
    "==": "=",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "−": "-",
    "×": "*",
    "∧": "and",
    "&": "and",
}
_SPELLINGS |= {"∨": "or", "|": "or", "¬": "not", "!": "not", "~": "not"}
_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_OPERATORS = {
    "or": operator.or_,
    "xor": operator.xor,
    "and": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_LOGIC = (("or",), ("xor",), ("and",))
_ARITHMETIC = (("+", "-"), ("*", "/"))
_FUNCTIONS = ("count", "any", "all", "min", "max", "noisy_or", "average")


@dataclass(frozen=True)
class Term:
    """A condition is a term whose value is 1 or 0."""

    value: Formula
    condition: bool = False


def tokens(text: str) -> list[str]:
    return [_SPELLINGS.get(token, token) for token in _TOKEN.findall(text)]


class Parser:
    """Recursive descent over one line of a rule."""

    def __init__(self, family: Family, line: Line) -> None:
        self.family, self.line = family, line.number
        self.tokens, self.at, self.depth = tokens(line.text), 0, 0
        self.places = {name: at for at, name in enumerate(family.parents)}

    def fault(self, cause: str) -> Fault:
        return Fault(self.line, f"in {self.family.name}'s rule, {cause}")

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead] if self.at + ahead < len(self.tokens) else ""

    def take(self) -> str:
        self.at += 1
        return self.peek(-1)

    def accept(self, *words: str) -> str:
        return self.take().lower() if self.peek().lower() in words else ""

    def expect(self, word: str) -> None:
        if self.take() != word:
            found, wanted = (
                f"'{each}'" if each else "the end of the line" for each in (self.peek(-1), word)
            )
            raise self.fault(f"expected {wanted} but found {found}.")

    def parent(self, token: str) -> str | None:
        return find_name(unquote(token), self.places) if re.match(r'["\w]', token) else None

    def condition(self) -> Term:
        return self._as_condition(self.expression())

    def expression(self) -> Term:
        return self._chain(_LOGIC, self._negation, logical=True)

    def _as_condition(self, term: Term) -> Term:
        if not term.condition:
            raise self.fault("found a number where a condition (true or false) is needed.")
        return term

    def _chain(
        self, levels: tuple[tuple[str, ...], ...], operand: Callable[[], Term], logical: bool
    ) -> Term:
        """Operands joined by the operators of the first level, which have the lowest precedence."""
        if not levels:
            return operand()
        first, rest = self._chain(levels[1:], operand, logical), []
        while word := self.accept(*levels[0]):
            rest.append((_OPERATORS[word], self._chain(levels[1:], operand, logical)))
        if not rest:
            return first
        if logical:
            for term in (first, *(term for _, term in rest)):
                self._as_condition(term)

        def value(setting: Setting) -> Fraction:
            total = first.value(setting)
            for combine, term in rest:
                pair = total, term.value(setting)
                total = _bounded(combine(*map(int, pair)) if logical else combine(*pair))
            return total

        return Term(value, logical)

    def _negation(self) -> Term:
        negated = False
        while self.accept("not"):
            negated = not negated
        term = self._state_test() or self._comparison()
        if not negated:
            return term
        inner = self._as_condition(term).value
        return Term(lambda setting: 1 - inner(setting), True)

    def _state_test(self) -> Term | None:
        """`Soil = Rich`, `Soil >= Fair`, `Soil in (Fair, Rich)` or `Soil = OtherParent`."""
        name, relation = self.parent(self.peek()), self.peek(1).lower()
        if name is None or relation not in (*_COMPARISONS, "in", "not"):
            return None
        states, place = self.family.parents[name], self.places[name]
        if relation in _COMPARISONS:
            other = self.parent(self.peek(2))
            is_state = find_state(unquote(self.peek(2)), states) is not None
            if all(map(is_number, states)) and (is_number(self.peek(2)) or not is_state):
                return None
            self.at += 2
            compare = _COMPARISONS[relation]
            if other is not None and not is_state:
                self.at += 1
                paired = [self.state(each, name) for each in self.family.parents[other]]
                there = self.places[other]
                return Term(lambda at: Fraction(compare(at[place], paired[at[there]])), True)
            bound = self.state(unquote(self.take()), name)
            return _among(place, {at for at in range(len(states)) if compare(at, bound)})
        self.at += 1
        negated = bool(self.accept("not"))
        self.expect("in")
        self.expect("(")
        chosen = {self.state(unquote(self.take()), name)}
        while self.accept(","):
            chosen.add(self.state(unquote(self.take()), name))
        self.expect(")")
        return _among(place, set(range(len(states))) - chosen if negated else chosen)

    def state(self, typed: str, name: str) -> int:
        states = self.family.parents.get(name, self.family.states)
        index = find_state(typed, states)
        if index is None:
            cause = f"'{typed}' is not a state of {name}, which has {', '.join(states)}."
            raise self.fault(cause + nearest(typed, states))
        return index

    def _comparison(self) -> Term:
        left = self._chain(_ARITHMETIC, self._atom, logical=False)
        if not (word := self.accept(*_COMPARISONS)):
            return left
        compare, right = _COMPARISONS[word], self._chain(_ARITHMETIC, self._atom, logical=False)
        return Term(lambda at: Fraction(compare(left.value(at), right.value(at))), True)

    def _atom(self) -> Term:
        self.depth += 1
        if self.depth > DEEPEST:
            raise self.fault(f"expressions are nested more than {DEEPEST} deep.")
        term = self._plain_atom()
        self.depth -= 1
        return term

    def _plain_atom(self) -> Term:
        token = self.take()
        if token == "-":
            inner = self._atom().value
            return Term(lambda setting: -inner(setting))
        if token == "(":
            term = self.expression()
            self.expect(")")
            return term
        if self.peek() == "(" and re.match(r"\w", token):
            return self._call(token)
        if is_number(token):
            number = read_number(token).exact
            return Term(lambda _: number)
        if (name := self.parent(token)) is not None:
            return self._parent_value(name)
        if (meant := truth(token)) is not None:
            return Term(lambda _: Fraction(meant), True)
        if not re.match(r'["\w]', token):
            raise self.fault(f"something is missing before {repr(token) if token else 'the end'}.")
        parents = ", ".join(self.places) or "none"
        near = nearest(token, [*self.places, *self.family.states])
        raise self.fault(f"'{unquote(token)}' is not one of its parents ({parents}).{near}")

    def _parent_value(self, name: str) -> Term:
        states, place = self.family.parents[name], self.places[name]
        if (true := true_state(states)) is not None:
            return _among(place, {true})
        if not all(map(is_number, states)):
            raise self.fault(
                f"{name} is not true or false. Write a test such as {name} = {states[0]}."
            )
        numbers = [read_number(state, probability=True).exact for state in states]
        return Term(lambda setting: numbers[setting[place]])

    def _call(self, token: str) -> Term:
        function = re.sub("noisy[- ]?or", "noisy_or", token.lower())
        if function not in _FUNCTIONS:
            raise self.fault(f"there is no function '{token}'.{nearest(token, _FUNCTIONS)}")
        self.expect("(")
        terms: list[Term] = []
        if function in ("count", "any", "all") and self.accept(")"):
            return _gather(
                function, [self._as_condition(self._parent_value(p)) for p in self.places]
            )
        while not terms or self.accept(","):
            terms += self._argument(function)
        self.expect(")")
        return _gather(function, terms)

    def _argument(self, function: str) -> list[Term]:
        if function in ("min", "max"):
            return [self.expression()]
        if function in ("noisy_or", "average"):
            leak = function == "noisy_or" and not self.parent(self.peek()) and self.accept("leak")
            subject = Term(lambda _: Fraction(1), True) if leak else self.expression()
            self.expect(":")
            weight = self.expression()
            if function == "average":
                return [subject, weight]
            return [self._as_condition(subject), self._probability(weight)]
        if self.peek(1) in (",", ")") and self.parent(self.peek()) is None:
            found = [
                find_state(unquote(self.peek()), each) for each in self.family.parents.values()
            ]
            if terms := [
                _among(at, {state}) for at, state in enumerate(found) if state is not None
            ]:
                self.at += 1
                return terms
        return [self.condition()]

    def _probability(self, term: Term) -> Term:
        def value(setting: Setting) -> Fraction:
            if not 0 <= (chance := term.value(setting)) <= 1:
                raise self.fault(f"{float(chance):g} is not between 0 and 1.")
            return chance

        return Term(value)


def _among(place: int, states: set[int]) -> Term:
    yes, no = Fraction(1), Fraction(0)
    return Term(lambda setting: yes if setting[place] in states else no, True)


def _gather(function: str, terms: list[Term]) -> Term:
    def value(setting: Setting) -> Fraction:
        values = [term.value(setting) for term in terms]
        pairs = zip(values[::2], values[1::2], strict=False)
        if function == "noisy_or":
            return _bounded(1 - prod(1 - chance for present, chance in pairs if present))
        if function == "average":
            return _bounded(
                Fraction(sum(each * weight for each, weight in pairs), sum(values[1::2]))
            )
        if function in ("min", "max"):
            return min(values) if function == "min" else max(values)
        if function == "count":
            return Fraction(sum(values))
        return Fraction(any(values) if function == "any" else all(values))

    return Term(value, function in ("any", "all"))


def _bounded(number: Fraction | int) -> Fraction:
    """Exact while that is cheap: a long product would otherwise grow without limit."""
    large = max(number.numerator.bit_length(), number.denominator.bit_length()) > 256
    return Fraction(float(number) if large else number)
