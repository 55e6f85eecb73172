from datetime import timedelta

import pytest

from bayesgrade.classroom.lms.gradebook import open_gradebook
from bayesgrade.classroom.lms.people import Person
from bayesgrade.classroom.lms.roster import read_roster
from bayesgrade.errors import UserError

BRIGHTSPACE = (
    "OrgDefinedId,Username,A2 Points Grade <Numeric MaxPoints:9>,"
    "A3 Points Grade <Numeric MaxPoints:43 Weight:10>,End-of-Line Indicator\r\n"
    "#00990001,#mokoye,7.50,{},#\r\n#00990002,#bo,,12,#\r\n"
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,A3 (7710),Current Score\n"
    ",,,,,Manual Posting,\n    Points Possible,,,,,43.00,(read only)\n"
    '"Okoye, Mira",5512,00990001,mokoye,LEC 001,{},1.0\n=Bo,5513,2,bo,LEC 001,EX,\n'
)
MOODLE = (
    "\ufeffIdentifier,Full name,Status,Grade,Maximum Grade,Feedback comments\n"
    'Participant 66021,Zoë Ng,Submitted for grading - 2 hours late,{},43.00,"One\ntwo"\n'
)
GERMAN = "ID;Vollständiger Name;Bewertung;Bestwertung\nTeilnehmer/in66021;Zoë Ng;{};43,00\n"


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "list.csv").write_bytes(text.encode(encoding))
        return tmp_path / "list.csv"

    return saved


def filled(path, column="", out_of=None, total=43):
    roster = read_roster(path, column)
    book = open_gradebook(roster, ["a3"], total, column, out_of)
    return book.filled({min(roster.people): 39.5}).decode()


@pytest.mark.parametrize("export", [BRIGHTSPACE, CANVAS, MOODLE])
def test_only_the_one_cell_changes(saved, export):
    assert filled(saved(export.format(""))) == export.format("39.5")


@pytest.mark.parametrize(
    ("given", "returned"),
    [
        ("utf-8", "utf-8"),
        ("utf-8-sig", "utf-8-sig"),
        ("cp1252", "utf-8-sig"),
        ("utf-16", "utf-8-sig"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_plain_utf8_comes_back_without_a_byte_order_mark(saved, given, returned, end):
    export = GERMAN.replace("\n", end)
    found = filled(saved(export.format(""), given), "Bewertung")
    assert found.encode() == export.format("39,5").encode(returned)


def test_each_exports_ids_are_understood(saved):
    def first(export):
        return next(iter(read_roster(saved(export)).people.values()))

    assert first(BRIGHTSPACE) == Person(number="00990001", username="mokoye")
    assert first(CANVAS) == Person("Okoye, Mira", "", "00990001", "mokoye", "5512")
    assert first(MOODLE) == Person("Zoë Ng", lms_id="66021", late=True, overdue=timedelta(hours=2))


def test_a_worksheet_in_another_language_needs_only_its_column_named(saved):
    path = saved(GERMAN.format(""))
    assert filled(path, "Bewertung") == GERMAN.format("39,5")
    person = read_roster(path, "Bewertung").people[1]
    assert (person.name, person.lms_id) == ("Zoë Ng", "66021")


def test_a_column_with_another_maximum_is_scaled_only_when_asked(saved):
    path = saved(CANVAS.format(""))
    with pytest.raises(UserError, match=r"--out-of 43.*--out-of 86"):
        filled(path, total=86)
    assert filled(path, out_of=43, total=86) == CANVAS.format("19.75")


def test_of_several_columns_none_is_guessed(saved):
    path = saved(BRIGHTSPACE.replace("A3", "A4").format(""))
    with pytest.raises(UserError, match=r"list.csv:1: .*--column.*A2 Points.*A4 Points"):
        filled(path)
    assert ",39.5," in filled(path, "a4")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("First Name,Last Name,Student ID\nZoë,Ng,007\nTotal,,\n", "utf-8-sig"),
        ("CS 486;;\n\nFIRST_NAME ;last name;Student ID\r\n;;\r\n Zoë ;Ng;007;\r\n", "cp1252"),
        ('Name\tID\rZoë Ng\t="007"\r', "utf-16"),
        ('sep=,\n"Name", "Student number"\n"Zoë Ng", "\'007"\n', "utf-8"),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(saved, text, encoding):
    assert [*read_roster(saved(text, encoding)).people.values()] == [Person("Zoë Ng", number="007")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,ID\nZoë,2.099E+07\n", r":2: .*2\.099E\+07"),
        ("Name,ID\nNg, Zoë,7\n", ":2: .*comma"),
        ('Name,ID\n"Zoë,7\nBo,8\n', ":2: .*quot"),
        ("Zoë,7\n", ":1: .*Email"),
        ("Name,ID\n", ":1: .*student"),
        ("PK\x03\x04\0\0", "CSV"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused_with_its_line(saved, text, message):
    with pytest.raises(UserError, match=message):
        read_roster(saved(text))
