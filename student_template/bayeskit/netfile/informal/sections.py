"""Giving each line of a file to its variable, as the block that the documented format has."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bayeskit.netfile.blocks import (
    Block,
    Fault,
    Line,
    add_line,
    heading_names,
    split_names,
    with_fields,
)
from bayeskit.netfile.informal import sentences, structure
from bayeskit.netfile.informal.declared import Field, find_words, is_name_line, listed_states
from bayeskit.netfile.informal.labels import read_labels
from bayeskit.netfile.informal.markup import plain_lines
from bayeskit.netfile.informal.parents import Parents, written
from bayeskit.netfile.informal.remarks import is_signature, numbers_in
from bayeskit.netfile.informal.statements import (
    has_value,
    introduced,
    statements,
    subject,
    variables_in,
)
from bayeskit.netfile.informal.words import Words
from bayeskit.network import BOOLEAN

_LIST_OF_PARENTS = re.compile(r"\W*(?:(?:nodes?|variables?|child)\W+)?parents?(?:\(s\))?\W*", re.I)
_SAME_AS = re.compile(
    r"\(?(?:(?:uses? )?(?:the )?(?:same|identical)(?: table| cpt| distribution| prior)? (?:as|to)"
    r"(?: for)?|as for) (\w+?)(?:'s)?(?: table| cpt)?(?: above)?"
    r"(?:,? \(?(?:but )?(?:with|using) ([\w ,]+))?\)?\.?",
    re.IGNORECASE,
)
_DIGIT = r"[\d¼-¾]"


@dataclass
class Sections:
    words: Words
    blocks: dict[str, Block] = field(default_factory=dict)
    remarks: list[Line] = field(default_factory=list)
    homes: dict[int, list[str]] = field(default_factory=dict)
    """By line, the variables under whose heading it stands."""


def read_sections(text: str, expected: Mapping[str, tuple[str, ...]], own_names: bool) -> Sections:
    known = Words(expected)

    def is_heading(text: str) -> bool:
        heading = structure.read_heading(re.sub(r"^\d+[.)] ", "", text), known)
        return bool(heading and re.fullmatch(r":?|\(.*\):?", heading.rest))

    lines, fields = with_fields(plain_lines(text, is_heading))
    words, defining = find_words(lines, fields, expected, own_names)
    reader = _Reader(Sections(words), lines, [*fields, None])
    for at, line in enumerate(lines):
        if at not in defining and line.text != "?":
            reader.read(at)
    for name, block in reader.found.blocks.items():
        reader.parents.settle(block, words)
        states = words.states.get(name, BOOLEAN)
        if name not in expected and states != BOOLEAN and "states" not in block.fields:
            block.fields["states"] = Line(block.line, written(states))
    return reader.found


class _Reader:
    def __init__(self, found: Sections, lines: Sequence[Line], fields: Sequence[Field]) -> None:
        self.found, self.words, self.lines, self.fields = found, found.words, lines, fields
        self.parents = Parents()
        self.current: dict[str, Block] = {}
        """The variables under whose heading the next line stands."""
        self.passed: list[str] = []
        """The variables that earlier sentences of the same line were about."""
        self.has_fields = self.lists_parents = self.has_numbers = False

    def read(self, at: int) -> None:
        line, found, self.passed = self.lines[at], self.fields[at], []
        after_gap = at > 0 and line.number > self.lines[at - 1].number + 1
        in_rule = not after_gap and any("rule" in block.fields for block in self.current.values())
        starts_table = self.current and not self.has_numbers
        is_first_number = starts_table and re.match(r"\d(?! ?(?:is|means|=) )", line.text)
        if _LIST_OF_PARENTS.fullmatch(line.text) and not (found and self.current):
            self.current, self.lists_parents = {}, True
        elif found:
            self._field(line, found)
        elif self.fields[at + 1] and (names := self._declared(at)):
            self._open(names, line)
            is_described = re.search(r"[(:-]\s*\w", line.text) and line.text[0] != '"'
            if is_described and not self._placed(line, after_gap=True):
                self.found.remarks.append(line)
        elif in_rule and re.match(r"(?i)(?:if|otherwise|else)\b", line.text):
            self._add(line)
        elif is_signature(line.text) and not is_first_number:
            self.found.remarks.append(line)
        else:
            self._sentences(line, after_gap)
        self.found.homes[line.number] = list(dict.fromkeys([*self.passed, *self.current]))

    def _sentences(self, line: Line, after_gap: bool) -> None:
        priors = sentences.as_priors(line.text, self.words, bool(self.current))
        for at, text in enumerate(priors or sentences.split_sentences(line.text, self.words)):
            self.passed += self.current if at else ()
            part = line._replace(text=text)
            if found := sentences.about(text, self.words):
                if found[0] != list(self.current):
                    self._open(found[0], line)
                self._add(part._replace(text=found[1]))
                self.has_numbers = True
            elif not self._placed(part, after_gap or at > 0):
                self._add(part)

    def _declared(self, at: int) -> list[str]:
        if not is_name_line(self.lines, self.fields, at, self.words):
            return []
        names = [self.words.variable(name) for name in heading_names(self.lines[at], True, ())]
        return [name for name in names if name is not None] if None not in names else []

    def _block(self, name: str, line: Line) -> Block:
        return self.found.blocks.setdefault(name, Block(name, line.number))

    def _open(self, names: Sequence[str], line: Line) -> None:
        self.current = {name: self._block(name, line) for name in names}
        self.has_fields = self.has_numbers = False

    def _add(self, line: Line, is_field: bool = False) -> None:
        if (same := _SAME_AS.fullmatch(line.text)) and self._keeps_order(same[2]):
            source = self.words.named(same[1]) or same[1]
            is_parent = any(self.parents.known.get(name) == {source} for name in self.current)
            # "Same as" the only parent may mean its table, or its state.
            if is_parent and not (is_field or re.search("(?i)table|cpt|distrib", line.text)):
                cause = f"write 'table: same as {source}' for its table, or 'rule: {source}'."
                for block in self.current.values():
                    block.faults.append(Fault(line.number, f"this has two meanings; {cause}"))
            line = line._replace(text=f"same as {source}")
        self.has_numbers |= bool(re.search(rf"(?<![\w=])\.?{_DIGIT}", line.text))
        for block in self.current.values():
            block.body.append(line)
        if not self.current:
            self.found.remarks.append(line)

    def _keeps_order(self, clause: str | None) -> bool:
        """Whether "with B and C as the parents" only repeats the variable's list of parents."""
        if not clause:
            return True
        named = [name for word in re.findall(r"\w+", clause) if (name := self.words.variable(word))]
        lists = [block.fields.get("parents", Line(0, "")).text for block in self.current.values()]
        return all(each and named[: len(split_names(each))] == split_names(each) for each in lists)

    def _field(self, line: Line, found: tuple[str, str]) -> None:
        key, value = found
        self.has_fields, self.lists_parents = True, False
        if key == "parents" and value not in ("", "?") and self.current:
            self._parents_field(line._replace(text=value))
        elif key == "table":
            if value not in ("", "?") and not self._statement(line._replace(text=value)):
                self._add(line._replace(text=value), is_field=True)
        elif value and not self.current:
            self.found.remarks.append(line)
        else:
            if key == "states" and '"' not in value:
                value = re.sub(r"(?<=\w) ?\([^()]*\)|^(?i:boolean|binary)\b ?", "", value)
            for block in self.current.values():
                if value in ("", "?"):
                    block.fields.setdefault(key, line._replace(text=value))
                else:
                    add_line(block, line, (key, value))

    def _parents_field(self, line: Line) -> None:
        arcs = self._arcs(line.text)
        if arcs and {target for _, target in arcs} == self.current.keys():
            self._set_parents([source for source, _ in arcs], "", line)
        elif parents := structure.read_parents(line.text, self.words):
            self._set_parents(*parents, line)
        else:
            typed = split_names(line.text)
            self._set_parents([self.words.named(name) or name for name in typed], "", line)

    def _set_parents(self, names: Sequence[str], rest: str, line: Line) -> None:
        for block in self.current.values():
            self.parents.add_list(block, names, line.number)
        self._rest(rest, line)

    def _rest(self, text: str, line: Line) -> None:
        """What follows a heading or a list of parents on its line."""
        text = re.sub(r"^(?:[\s,;:|]|\.(?!\d))*(?:[–—-]+ |= ?)?", "", text).rstrip(" \t,;:|.")
        line, states = line._replace(text=text), listed_states(f"X {text}")
        is_short_name = re.fullmatch(r"\(\w\w?\)", text) and self.words.variable(text[1:-1])
        if not text or is_short_name or (states and all(map(self.words.is_state, states[1]))):
            return
        if aside := re.match(r"\(([^()]*)\)\s*[:=-]\s*([^(].*)", text):
            self._rest(aside[1], line)
            self._rest(aside[2], line)
        elif self._statement(line._replace(text=re.sub(r"^(?:and|with) ", "", text))):
            return
        elif said := sentences.predicate(f" {text.removeprefix('and ')}", self.words):
            self._add(line._replace(text=said))
        elif self._is_table(text):
            self._add(line)
        else:
            self.found.remarks.append(line)

    def _is_table(self, text: str) -> bool:
        """Whether the words after a variable's name give its table, and do not describe it."""
        if re.match(r"[(\[]?\d\d?[A-Za-z]\b", text) and not numbers_in(text):
            return False
        if sentences.is_case(text):
            return True
        if _SAME_AS.fullmatch(text) or re.match(rf"[.<(\[]*{_DIGIT}|(?i:uniform|equal)", text):
            return not re.match(r"\(\d\S* [^\W\d]{2}", text)
        labels = read_labels(text, self.words).found
        return bool(labels and labels[0].kind != "name" and re.search(_DIGIT, text))

    def _arcs(self, text: str) -> list[tuple[str, str]]:
        arcs = []
        for ends in structure.read_arrows(text) or ():
            is_row = any(self.words.is_state(end) and not self.words.variable(end) for end in ends)
            source, target = map(self.words.named, ends)
            if is_row or source is None or target is None:
                return []
            arcs.append((source, target))
        return arcs

    def _arrows(self, line: Line) -> bool:
        arrows = re.sub(r"(?<=\w) \([^()]*\)\.?$", "", line.text)
        arcs = self._arcs(arrows)
        for source, target in arcs:
            self._block(source, line)
            self._block(target, line)
            self.parents.add_arrow(source, target, line.number)
        if arcs and arrows != line.text:
            self.found.remarks.append(line._replace(text=line.text[len(arrows) :]))
        return bool(arcs)

    def _placed(self, line: Line, after_gap: bool) -> bool:
        """Take the line as arrows, a statement or a heading, if it is one of those."""
        if self._arrows(line) or self._statement(line):
            self.lists_parents = False
            return True
        if parts := introduced(line.text, self.words):
            if parts[0] and not self._arrows(line._replace(text=parts[0])):
                self.found.remarks.append(line._replace(text=parts[0]))
            return self._statement(line._replace(text=parts[1]))
        clause = structure.read_clause(line.text.lstrip("("), self.words)
        is_row = self.has_numbers or line.text.lower().startswith("given")
        if clause and self.current and not is_row:
            self._set_parents(*clause, line)
            return True
        heading = structure.read_heading(line.text, self.words, self.lists_parents)
        if not heading or heading.parents is None:
            self.lists_parents = False
            if self._header(line) or not heading or not self._is_heading(heading, after_gap):
                return False
        self._open(heading.names, line)
        if heading.parents is not None:
            self._set_parents(heading.parents, heading.rest, line)
        elif re.match(r"=(?!\s*[\d.<]\S*$)|is\b|iff\b", heading.rest):
            self._add(line)
        else:
            self._rest(heading.rest, line)
        return True

    def _is_heading(self, heading: structure.Heading, after_gap: bool) -> bool:
        """Whether a line that starts with a name is about that variable, and is not a row."""
        rest, own, known = heading.rest, list(self.current), self.parents.known
        is_parent = any(known.get(name, set()).issuperset(heading.names) for name in own)
        if rest in ("", ":"):
            return len(heading.names) == 1 or self.has_numbers or not is_parent
        if heading.names == own:
            return not self.has_numbers and bool(re.match(r"[:(]|[-–—] ", rest))
        owners = self.words.owners(heading.names[0])
        if any(name in own or name in known.get(own[0], ()) for name in owners if own):
            return False
        is_root = all(known.get(name) == set() for name in own)
        if is_parent and not (after_gap and self.has_numbers):
            return False
        if not (self.has_numbers or is_root or after_gap):
            return False
        if re.match(r"=|iff\b|is true\b", rest):
            state = re.match(r"=\s*(\w+)\s*(?:[:,]|->|\s[\d.])", rest)
            return not (own and state and self.words.is_state(state[1]))
        return bool(re.match(rf"[:(|∈.<]|[-–—] |{_DIGIT}", rest))

    def _header(self, line: Line) -> bool:
        """Whether it is a table's header. If it is another variable's, that variable is opened."""
        labels, whole = read_labels(line.text, self.words)
        if not whole or len(labels) < 2 or (labels[-1].is_digit and "=" in line.text):
            return False
        calls = [each for each in labels if each.kind == "call"]
        subjects = {name for call in calls if (name := subject(call, self.words, self.current))}
        names = {each.variable for each in labels if each.variable}
        if not subjects and not self.has_fields and (self.has_numbers or not self.current):
            if re.search(r"[,(:]|\d$", line.text):
                return False
            # Without a heading, a header is that of the variable whose family it names.
            arrows, blocks = self.parents.arrows, self.found.blocks
            subjects = {name for name in names if {name, *arrows.get(name, ())} == names}
            subjects = {name for name in subjects if name not in blocks or not blocks[name].body}
        if len(subjects) != 1:
            return False
        name = subjects.pop()
        if name not in self.current:
            self._open([name], line)
        self.parents.note(name, list(names))
        return True

    def _statement(self, line: Line) -> bool:
        """Give a line that starts with `P(...)` to the variables that it is about."""
        parts = statements(line.text.strip("| \t"), self.words, self.current)
        for name, text in parts:
            part, is_caption = line._replace(text=text), not has_value(text)
            if name and is_caption and name not in self.current:
                self._open([name], line)
            if not name or is_caption or list(self.current) == [name]:
                self._add(part)
            else:
                self._block(name, line).body.append(part)
            if name and (conditions := variables_in(text, self.words)):
                self.parents.note(name, conditions)
        return bool(parts)
