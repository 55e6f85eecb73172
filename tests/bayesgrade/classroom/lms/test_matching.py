import pytest

from bayesgrade.classroom.lms.matching import class_list, match
from bayesgrade.classroom.lms.people import HandIn, Person
from bayesgrade.classroom.store import folder_name

MIRA = Person("Okoye, Mira", "mira@example.edu", "00123", "mokoye", "5512")
JOSE = Person("José O’Neil-Díaz", "jose@example.edu", "124", group="Team 1")
WEI = Person("Wei Li", "wei1@example.edu", "125", group="Team 1")
OTHER_WEI = Person("Wei Li", "wei2@example.edu", "126")
ROSTER = [MIRA, JOSE, WEI, OTHER_WEI]


def owners(*people, told=(), roster=ROSTER):
    hand_ins = [HandIn(f"work{at}", (), (each,)) for at, each in enumerate(people)]
    students = match(hand_ins, class_list({}, roster), dict(told))
    return [each.doubt or each.person.email for each in students if each.work]


@pytest.mark.parametrize(
    "person",
    [
        *map(
            Person, ["Mira Okoye", "okoye_mira", "MiraOkoye", "mokoye", "123", "MIRA@example.edu"]
        ),
        *map(Person, ["mokoye Mira Okoye", "00123 - Mira Okoye"]),
        Person("okoyemira", lms_id="5512"),
        Person("M. Okoye", "other@example.com", "123"),
    ],
)
def test_a_student_is_found_by_any_id_or_by_name(person):
    assert owners(person) == [MIRA.email]


def test_accents_and_punctuation_do_not_hide_a_name():
    assert owners(Person("Jose ONeil Diaz")) == [JOSE.email]


def test_doubt_is_never_settled_by_a_guess():
    assert owners(Person("Wei Li")) == ["ambiguous"]
    assert owners(Person("Mira Okoye"), Person("Mira Okoye")) == ["ambiguous"] * 2
    assert owners(Person("Mira Okoye", MIRA.email, "124")) == ["ambiguous"]
    assert owners(Person("Mira Okoye", lms_id="9")) == ["unlisted"]
    assert owners(Person("Team 9", lms_id="5512")) == ["ambiguous"]
    assert owners(Person("Mira")) == ["unlisted"]


def test_the_sheet_settles_doubt():
    told = {"work0": "126", "work1": "wei1@example.edu", "work2": "Nobody"}
    assert owners(*[Person("Wei Li")] * 3, told=told) == [OTHER_WEI.email, WEI.email, "unlisted"]


@pytest.mark.parametrize("name", ["Team 1", "team1"])
def test_a_groups_work_goes_to_its_members_and_not_to_whoever_shares_its_id(name):
    assert owners(Person(name, lms_id="5512")) == [JOSE.email, WEI.email]


def test_two_submissions_from_one_address_are_reported_without_a_roster():
    assert owners(MIRA, MIRA, roster=[]) == ["ambiguous"] * 2
    told = {f"{MIRA.email} (work0)": "nobody"}
    assert owners(MIRA, MIRA, told=told, roster=[]) == ["unlisted", MIRA.email]


def test_a_roster_bridges_a_gradebook_that_has_no_names():
    known = class_list({7: Person(number="123"), 8: Person(number="124")}, [MIRA, JOSE])
    students = match([HandIn("work", (), (Person("Mira Okoye"),))], known, {})
    assert [(each.listed.row, bool(each.work)) for each in students] == [(7, True), (8, False)]


def test_every_label_has_a_folder_of_its_own_on_any_system():
    labels = ["ann", "Ann", "a/b", "a_b", "..", ".", "", "x" * 300, "x" * 301, "ann."]
    folders = [folder_name(label) for label in labels]
    assert len({name.casefold() for name in folders}) == len(labels)
    assert all("/" not in name and name.strip(".") and len(name) < 60 for name in folders)
