"""Addresses that are written in the form of Publication 28, each word by its position."""

import pytest

from tests.valuetypes.verdicts import judged


def assert_written(cell, expected):
    verdict = judged(cell, type="us-address")
    assert (verdict.output, verdict.status) == (expected, "Corrected")
    assert judged(expected, type="us-address").status == "Correct"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2820 West North Avenue", "2820 W NORTH AVE"),
        ("100 North Street", "100 NORTH ST"),
        ("100 North Street West", "100 NORTH ST W"),
        ("100 North West Street", "100 N WEST ST"),
        ("100 E Street Northwest", "100 E ST NW"),
        ("100 N E Street", "100 N E ST"),
        ("100 N. W. 5th Ave.", "100 NW 5TH AVE"),
        ("30 5th Street N. E.", "30 5TH ST NE"),
        ("100 Park Avenue South", "100 PARK AVE S"),
        ("100 Key West Drive", "100 KEY WEST DR"),
        ("100 West Virginia Avenue", "100 WEST VIRGINIA AVE"),
        ("100 Northwest Highway", "100 NORTHWEST HWY"),
        ("100 South 200 East", "100 S 200 E"),
        ("1112 So. Washington", "1112 S WASHINGTON"),
        ("100 No Name Road", "100 NO NAME RD"),
        ("12 Avenue E North", "12 AVENUE E N"),
        ("1800 M Street, NW", "1800 M ST NW"),
    ],
)
def test_a_direction_is_abbreviated_unless_it_is_the_name(cell, expected):
    assert_written(cell, expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("100 Court Street", "100 COURT ST"),
        ("100 North Court", "100 NORTH CT"),
        ("100 South Court Street", "100 S COURT ST"),
        ("100 Street Road", "100 STREET RD"),
        ("12 Avenue H", "12 AVENUE H"),
        ("12 South Avenue N", "12 S AVENUE N"),
        ("1114 Avenue of the Americas", "1114 AVENUE OF THE AMERICAS"),
        ("100 Saint Charles Avenue", "100 SAINT CHARLES AVE"),
        ("100 North St. Clair Street", "100 N ST CLAIR ST"),
        ("100 Dr Martin Luther King Jr Drive", "100 DR MARTIN LUTHER KING JR DR"),
        ("100 Indian Trail Road", "100 INDIAN TRAIL RD"),
        ("1421 39th Street Place", "1421 39TH STREET PL"),
        ("100 Main Street Extension", "100 MAIN STREET EXT"),
        ("8938 South Cottage Grove", "8938 S COTTAGE GROVE"),
        ("12 Lewis and Clark Road", "12 LEWIS AND CLARK RD"),
        ("100 O'Brien Road", "100 O'BRIEN RD"),
        ("St Charles Avenue", "ST CHARLES AVE"),
        ("27 Washington", "27 WASHINGTON"),
    ],
)
def test_only_the_suffix_is_abbreviated_and_never_the_name(cell, expected):
    assert_written(cell, expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("100 County Road 5 North", "100 COUNTY ROAD 5 N"),
        ("7441 East County Road Y", "7441 E COUNTY ROAD Y"),
        ("1413 State Highway #50", "1413 STATE HIGHWAY # 50"),
        ("100 Highway 66 Frontage Road", "100 HIGHWAY 66 FRONTAGE RD"),
        ("100 Farm to Market Road 1960 West", "100 FARM TO MARKET ROAD 1960 W"),
        ("1400 Buford Highway #5", "1400 BUFORD HWY # 5"),
        ("Highway 34 East", "HIGHWAY 34 E"),
    ],
)
def test_a_route_that_is_named_by_its_number_keeps_its_words(cell, expected):
    assert_written(cell, expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("830 1/2 West Davis Street", "830 1/2 W DAVIS ST"),
        ("100½ Main Street", "100½ MAIN ST"),
        ("112-10 Queens Boulevard", "112-10 QUEENS BLVD"),
        ("100 - 102 North Main Street", "100 - 102 N MAIN ST"),
        ("W148 N9748 Tree Tops Drive", "W148 N9748 TREE TOPS DR"),
        ("612 A South Lake Street", "612 A S LAKE ST"),
        ("One South Wacker Drive", "ONE S WACKER DR"),
        ("12, Main Street", "12 MAIN ST"),
    ],
)
def test_a_house_number_stays_as_it_is(cell, expected):
    assert_written(cell, expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1040 north keeler avenue, suite 200", "1040 N KEELER AVE STE 200"),
        ("100 Main St #4", "100 MAIN ST # 4"),
        ("100 Main St Apt. #4", "100 MAIN ST APT 4"),
        ("100 Main St Apt4", "100 MAIN ST APT 4"),
        ("100 Main Street Apartment E", "100 MAIN ST APT E"),
        ("100 Main Street, Second Floor", "100 MAIN ST SECOND FL"),
        ("100 West 5th Floor 2", "100 W 5TH FL 2"),
        ("100 Front Street Front", "100 FRONT ST FRNT"),
        ("100 Office Park Drive Building 2", "100 OFFICE PARK DR BLDG 2"),
        ("Suite 200, 100 North Main Street", "STE 200 100 N MAIN ST"),
        ("5 Lower Level Road", "5 LOWER LEVEL RD"),
        ("Suite 200", "STE 200"),
    ],
)
def test_a_unit_is_abbreviated_where_it_stands(cell, expected):
    assert_written(cell, expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("P.O. Box 12", "PO BOX 12"),
        ("Post Office Box #12", "PO BOX 12"),
        ("Box 63", "BOX 63"),
        ("Rural Route 2, Box 15", "RR 2 BOX 15"),
        ("176 Box Elder Street", "176 BOX ELDER ST"),
        ("PSC 802 Box 74, APO AE 09499", "PSC 802 BOX 74 APO AE 09499"),
    ],
)
def test_boxes_and_routes_have_one_form(cell, expected):
    assert_written(cell, expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Main Street & Oak Avenue", "MAIN ST & OAK AVE"),
        ("North Avenue at South Main Street", "NORTH AVE AT S MAIN ST"),
        ("5 Elm Street between 5th Avenue and Broadway", "5 ELM ST BETWEEN 5TH AVE AND BROADWAY"),
    ],
)
def test_each_of_two_crossing_streets_is_abbreviated(cell, expected):
    assert_written(cell, expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("One Exchange Plaza, 55 Broadway", "ONE EXCHANGE PLAZA 55 BROADWAY"),
        ("Hayes Center\n4859 South Wabash", "HAYES CENTER 4859 S WABASH"),
        ("1317 Lindbergh Plaza Center", "1317 LINDBERGH PLAZA CENTER"),
        ("100 Main Street North Tower", "100 MAIN ST NORTH TOWER"),
        ("100 Oak Court c/o Mary Lane", "100 OAK CT C/O MARY LANE"),
        ("100 Oak Court, c/o Della Street", "100 OAK CT C/O DELLA STREET"),
        ("Della Street, 100 Oak Avenue", "DELLA STREET 100 OAK AVE"),
        ("Church Street Station, P.O. Box 6", "CHURCH STREET STATION PO BOX 6"),
    ],
)
def test_buildings_and_people_keep_their_names(cell, expected):
    assert_written(cell, expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1 Elm Street\nSuite 4\nSt. Louis, MO 63101", "1 ELM ST STE 4 ST LOUIS MO 63101"),
        ("1 Oak Court, Temple Terrace, Florida", "1 OAK CT TEMPLE TERRACE FLORIDA"),
        ("1 Oak Court Federal Way WA", "1 OAK CT FEDERAL WAY WA"),
        ("1 Elm Street West Des Moines IA", "1 ELM ST WEST DES MOINES IA"),
        ("1 13th Avenue South Fargo ND 58103", "1 13TH AVE S FARGO ND 58103"),
        ("1 Elm Court Hartford CT 06101", "1 ELM CT HARTFORD CT 06101"),
        ("1 Elm Street, Omaha, NE", "1 ELM ST OMAHA NE"),
        ("1 Elm Street Smallville KS", "1 ELM ST SMALLVILLE KS"),
        ("430 webster street, palo alto", "430 WEBSTER ST PALO ALTO"),
        ("150 Calle Buena Vista, San Juan, PR 00926", "150 CALLE BUENA VISTA SAN JUAN PR 00926"),
    ],
)
def test_a_town_and_a_state_are_never_abbreviated(cell, expected):
    assert_written(cell, expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1 Elm Street, N. Hanover, NJ 07936", "1 ELM ST, N HANOVER NJ 07936"),
        ("1 Elm Street, Smallville, NE", "1 ELM ST, SMALLVILLE, NE"),
    ],
)
def test_commas_stay_where_the_address_would_mean_something_else_without_them(cell, expected):
    assert_written(cell, expected)
