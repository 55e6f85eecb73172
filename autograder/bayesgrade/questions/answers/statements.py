"""A list of independence statements, each perhaps credited to one of two graphs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bayesgrade.questions.answers import UNREADABLE, Hedged, PartlyRead, Unreadable
from bayesgrade.questions.answers.claims import Claim, read_claim
from bayesgrade.questions.answers.sets import NONE
from bayesgrade.questions.answers.text import DOUBT, NEGATION, split_outside, tidy
from bayeskit.text.expression import quote
from bayeskit.text.names import find_name

MOST = 200
ORIGINAL, REBUILT = "original", "rebuilt"

_SYNONYMS = {
    ORIGINAL: r"original|old|causal|first|initial|handout",
    REBUILT: r"re-?built|re-?ordered|new|second|reconstructed|my|our|mine",
}
_NOUN = r"(?: (?:bayes(?:ian)? )?(?:networks?|net|graph|one|model|bn|dag|order(?:ing)?))?(?: only)?"
_SHOWS = r"(?:asserts?|says?|shows?|impl(?:y|ies)|ha(?:s|ve)|encodes?|gives?)"
_FAILS = re.compile(
    rf"{NEGATION.pattern}|\b(?:lost|loses|missing|absent|fails|false|hid\w+)\b", re.I
)
_EXPLAINS = re.compile(r"\b(?:but|because|since|whereas|while|although|though|as|which)\b", re.I)
_STATES_ONE = re.compile(r"[⊥⫫⟂]|_\|+_|\\perp|\bind(?:ep|\b)|\bd-sep|dependent\b|\b[PI] ?\(", re.I)
_LINKING = re.compile(
    r"(?:\W|\b(?:this|it|that|is|are|was|true|false|holds?|shown|asserted|only|but|not|does|doesn|t|and|"
    r"in|by|for|under|lost|missing|from|fails|absent|implied|visible|present)\b)*",
    re.I,
)


@dataclass(frozen=True)
class Statement:
    claim: Claim
    graph: str = ""
    """The name of the graph that the student says asserts it, or ""."""

    def __str__(self) -> str:
        return f"{self.claim} (in the {self.graph} graph)" if self.graph else str(self.claim)


def read_statements(
    text: str, variables: Sequence[str], graphs: Sequence[str], count: int
) -> tuple[Statement, ...]:
    """`graphs` are the names of the two graphs that the question compares.

    >>> print(*read_statements("Old: A ⊥ B, as there is no arc", "AB", ["original", "rebuilt"], 1))
    A is independent of B (in the original graph)
    """
    lines = split_outside(r"[;\n]|\. (?=[A-Z])(?<!indep\. )|(?<!\S)\d[.)] ", tidy(text))
    if len(lines) > MOST:
        raise Hedged(f"this lists {len(lines)} statements. Give only {count}")
    found: dict[object, Statement] = {}
    problems: list[ValueError] = []
    none, heading, just_read = False, "", list[Statement]()
    for line in (line[:1000] for line in lines):
        try:
            if NONE.fullmatch(re.split(",| because | since ", line.rpartition(":")[2])[0].strip()):
                none = True
            elif _STATES_ONE.search(re.sub(r"\bindependenc\w+", "", line, flags=re.I)):
                if just_read and _is_about_the_other(line, just_read, graphs):
                    continue
                same = just_read[-1].graph if just_read and re.match(r"(?i)it ", line) else heading
                just_read = _of_line(line, same, variables, graphs)
            elif line.endswith(":") or not found:
                heading = _credit(_EXPLAINS.split(line)[0], graphs) or heading
                _refuse_unread(line, variables)
                continue
            elif refers := re.search(
                r"^(this|it)\b|\b(?:both|these|them|they|neither)\b", line, re.I
            ):
                if graph := _credit(re.split(r"\b(?:because|since|as)\b", line)[0], graphs):
                    meant = just_read if refers[1] else found.values()
                    just_read = [Statement(each.claim, graph) for each in meant]
            elif _LINKING.fullmatch(_graph_pattern(graphs).sub("", line)):
                heading = _credit(line, graphs) or heading
                continue
            else:
                _refuse_unread(line, variables)
            found |= {each.claim.meaning(): _merged(each, found) for each in just_read}
        except UNREADABLE as error:
            problems.append(error)
    if not (found or none):
        raise problems[0] if problems else _unread(text)
    if problems:
        raise PartlyRead(str(problems[0]), tuple(found.values()))
    return tuple(found.values())


def _merged(statement: Statement, found: dict[object, Statement]) -> Statement:
    earlier = found.get(statement.claim.meaning(), statement)
    if earlier.graph and statement.graph and earlier.graph != statement.graph:
        del found[statement.claim.meaning()]
        raise Hedged(f'"{statement.claim}" is credited to both graphs. Name only one')
    return Statement(statement.claim, statement.graph or earlier.graph)


def _is_about_the_other(line: str, earlier: list[Statement], graphs: Sequence[str]) -> bool:
    """Whether the line only adds that the other graph has the variables dependent."""
    denies = re.search(r"\bnot (?:\w+ )?(?:indep|d-sep)|\bdependent", line, re.I)
    graph = _graph_pattern(graphs).search(line)
    return bool(denies and graph and _name(graph, graphs) != earlier[-1].graph)


def _refuse_unread(line: str, variables: Sequence[str]) -> None:
    """Words about arcs and paths explain. Any other line with variables may be a statement."""
    named = {word for word in re.findall(r"\w+", line) if word in variables}
    explains = re.search(
        r"\b(?:arcs?|edges?|paths?|parents?|collider|linked|connected)\b|->|→", line
    )
    if len(named) > 1 and not explains:
        raise _unread(line)


def _unread(text: str) -> Unreadable:
    return Unreadable(f'{quote(text)} could not be read. Write it as "X indep Y given Z"')


def _of_line(
    line: str, heading: str, variables: Sequence[str], graphs: Sequence[str]
) -> list[Statement]:
    main, *explained = _EXPLAINS.split(line.replace(" (", " ( "), maxsplit=1)
    if not _STATES_ONE.search(main):
        main, explained = line, []
    main = main.replace("( ", "(")
    extra = explained[0] if explained else ""
    if DOUBT.match(extra.strip()) or re.search(r"\b(?:given|only if|only when)\b", extra[:20]):
        raise _unread(line)
    graph = _graph_pattern(graphs).pattern
    around = [
        r"^(?:(?!indep\b|independent|_\|)[^:⊥|])*:",
        rf"^it (?:also )?{_SHOWS}(?: that)?",
        rf"^(?:only )?(?:in|for|under) {graph},?",
        rf"^(?:only )?{graph} (?:does not |doesn't |also |only )?{_SHOWS}(?: that)?",
        r"^(?:and|also|first(?:ly)?|second(?:ly)?),? ",
        r"(?<=\S) \([^()|]*(?:\b[a-z]{3}[^()|]*)(?:\)\.?)?$",
        rf"(?:[,:—]| -)? ?(?:\b(?:holds|is|does|not|true|false|only|shown|lost|fails|hold) )*"
        rf"(?:in|by) {graph}"
        rf"(?:,? (?:and )?(?:not|only|false|true)(?: in {graph})?)*\W*$",
        rf"(?:[,:—]| -) ?{graph}\W*$",
    ]
    words, removed = main.strip(" ,."), []
    for pattern in around:
        if remark := re.search(pattern, words, re.I):
            if _has_condition(remark[0], variables):
                raise _unread(line)
            removed.append(remark[0])
            words = (words[: remark.start()] + words[remark.end() :]).strip(" ,.")
    credit = _credit(", ".join(removed), graphs)
    if not credit and _LINKING.fullmatch(_graph_pattern(graphs).sub("", extra)):
        credit = _credit(extra, graphs)
    if (
        not credit
        and any(map(_FAILS.search, removed))
        and not re.search("arc|edge|path|evidence|given", " ".join(removed))
    ):
        raise _unread(line)
    return [Statement(claim, credit or heading) for claim in _claims(words, variables)]


def _has_condition(remark: str, variables: Sequence[str]) -> bool:
    condition = re.search(r"\b(?:given|conditioned on|knowing|if|when) (\w+)", remark, re.I)
    return bool(condition and find_name(condition[1], variables))


def _claims(words: str, variables: Sequence[str]) -> list[Claim]:
    """One statement, or two with "and" or a comma between them in only one possible place."""
    words = re.sub(
        r",? \(?(?:marginally|unconditionally|a priori|(?:with no|without) evidence)\)?$", "", words
    )
    try:
        return [read_claim(words, variables)]
    except UNREADABLE as error:
        pairs = []
        for cut in list(re.finditer(r",? and |, ", words))[:12]:
            try:
                halves = words[: cut.start()], words[cut.end() :]
                pairs.append([read_claim(half, variables) for half in halves])
            except UNREADABLE:
                continue
        if len(pairs) != 1:
            raise error from None
        return pairs[0]


def _graph_pattern(graphs: Sequence[str]) -> re.Pattern[str]:
    names = "|".join(_SYNONYMS.get(name, re.escape(name)) for name in graphs or _SYNONYMS)
    return re.compile(rf"\b(?:the )?(?:(?:my|our) )?(?:{names})\b(?:\.txt)?{_NOUN}", re.I)


def _name(mention: re.Match[str], graphs: Sequence[str]) -> str:
    """In "my original network", the last word decides."""
    words = re.sub(r"^(?:the )?(?:(?:my|our) (?!net|graph|one|model))?", "", mention[0], flags=re.I)
    named = (name for name in graphs if re.match(_SYNONYMS.get(name, re.escape(name)), words, re.I))
    return next(named, "")


def _credit(text: str, graphs: Sequence[str]) -> str:
    """The graph that the words say asserts a statement. To deny it of one credits the other."""
    credited = set()
    for clause in (
        re.split(r"[,;]| but | and (?=not)| (?=not in)", text) if len(graphs) == 2 else ()
    ):
        for mention in _graph_pattern(graphs).finditer(clause):
            at = graphs.index(_name(mention, graphs))
            credited.add(graphs[1 - at if _FAILS.search(clause) else at])
    if len(credited) > 1:
        raise Hedged(f"{quote(text)} names both graphs. Name only the one that asserts it")
    return credited.pop() if credited else ""
