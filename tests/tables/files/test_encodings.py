"""Text is read in the encoding that it was saved in, or refused."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqs.errors import InputError
from dqs.tables.files import code_pages
from dqs.tables.files.decoding import utf8_blocks
from dqs.tables.table import Notes

TOWNS = [
    ("cp1252", "Montréal Besançon Orléans Nîmes"),
    ("cp1252", "Köln Düsseldorf Gießen"),
    ("cp1252", "Logroño Málaga Gijón"),
    ("cp1252", "Maranhão Goiânia Camões"),
    ("cp1252", "Tromsø Ålesund Bærum"),
    ("cp1252", "Þórshöfn Ísafjörður Reykjavík"),
    ("cp1252", "Forlì Cantù Cefalù"),
    ("cp1252", "Zürich Liège Coruña Århus Viçosa"),
    ("cp1250", "Poznań Częstochowa Świnoujście"),
    ("cp1250", "Plzeň Třebíč Děčín Kroměříž Havířov Přerov"),
    ("cp1250", "Győr Gödöllő Hódmezővásárhely"),
    ("cp1250", "Timişoara Brăila Constanţa Iaşi Bucureşti Ploieşti"),
    ("cp1251", "Самара Казань Владивосток"),
    ("cp1251", "Київ Львів Запоріжжя"),
    ("cp1253", "Αθήνα Θεσσαλονίκη Πάτρα"),
    ("cp1254", "Eskişehir Diyarbakır Muğla"),
    ("cp1255", "ירושלים חיפה נתניה אשדוד"),
    ("cp1256", "القاهرة الرياض بغداد"),
    ("cp1257", "Šiauliai Klaipėda Panevėžys Plungė"),
    ("cp874", "กรุงเทพมหานคร เชียงใหม่ ภูเก็ต"),
    ("cp932", "北海道札幌市 つくば市 神奈川県横浜市"),
    ("gbk", "北京市 上海市 广东省深圳市"),
    ("cp950", "臺北市 高雄市 新竹縣竹北市"),
    ("cp949", "서울특별시 부산광역시 경기도"),
]
ASCII_TOWNS = ["Springfield"] * 400


def table(towns):
    return "Town,State\r\n" + "".join(f"{town},TN\r\n" for town in towns)


def decoded(data, size=1 << 20, encoding=None):
    """Convert the bytes as dqs would if they came in blocks of that size."""
    blocks = (data[start : start + size] for start in range(0, len(data), size))
    return b"".join(utf8_blocks(blocks, "in.csv", encoding, Notes())).decode()


@pytest.mark.parametrize(("encoding", "towns"), TOWNS)
@pytest.mark.parametrize(
    "shape",
    [list, lambda towns: towns * 200, lambda towns: ASCII_TOWNS + towns + ASCII_TOWNS],
    ids=["short", "long", "mostly ASCII"],
)
def test_each_code_page_is_read(encoding, towns, shape):
    text = table(shape(towns.split()))
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "MUÑOZ CÁDIZ CÓRDOBA"),
        ("cp1252", "BERGSTRÖM BORLÄNGE MALMÖ"),
        ("cp1250", "WROCŁAW GDAŃSK CZĘSTOCHOWA"),
        ("cp1251", "САМАРА КАЗАНЬ ВЛАДИВОСТОК"),
        ("cp1253", "ΑΘΗΝΑ ΘΕΣΣΑΛΟΝΙΚΗ ΠΑΤΡΑ"),
    ],
)
def test_capitals_are_read(encoding, text):
    assert decoded(table(text.split()).encode(encoding)) == table(text.split())


@pytest.mark.parametrize(
    "cell",
    [
        "£5",
        "5 €",
        "O’Neil",
        "“Al”",
        "A – B",
        "20°C",
        "Acme®",
        "½",
        "8 m²",
        "Peña",
        "Zoë",
        "Ø 5",
        "5 à 6",
        "£m",
        "¼in",
        "a•b",
        "3 × 4",
    ],
)
def test_a_single_western_sign_or_accent_is_windows_1252(cell):
    assert decoded(table([*ASCII_TOWNS, cell]).encode("cp1252")) == table([*ASCII_TOWNS, cell])


@pytest.mark.parametrize("encoding", ["cp850", "mac-roman"])
def test_a_short_dos_or_macintosh_file_is_not_taken_for_windows_1252(encoding):
    text = table(["Montréal", "Besançon", "Orléans", "Nîmes", "Québec", "Genève"])
    with pytest.raises(InputError, match=f"'Montréal,TN' as {encoding}"):
        decoded(text.encode(encoding))


def test_an_accent_in_the_last_byte_is_not_the_start_of_utf8():
    assert decoded(b"Name\nJos\xe9") == "Name\nJosé"


def test_accents_that_code_pages_share_do_not_decide_for_later_ones():
    text = table(["Kraków", *ASCII_TOWNS, "Wrocław", "Białystok"])
    assert decoded(text.encode("cp1250"), size=64) == text


@given(st.sampled_from(TOWNS), st.integers(4, 40))
def test_the_size_of_the_blocks_makes_no_difference(case, size):
    encoding, towns = case
    text = table(towns.split())
    assert decoded(text.encode(encoding), size) == decoded(text.encode(), size) == text


@pytest.mark.parametrize(
    ("towns", "rival"),
    [
        ("Timişoara Brăila Constanţa", "'Timiºoara,TN' as cp1252"),
        ("Plzeň Třebíč Děčín", "'Plzeт,TN' as cp1251"),
    ],
)
def test_doubt_shows_the_line_in_both_readings(towns, rival):
    text = table(["Boston", *towns.split()])
    with pytest.raises(InputError, match=r"line 3: the encoding is in doubt.*--encoding") as error:
        decoded(text.encode("cp1250"))
    assert f"'{towns.split()[0]},TN' as cp1250" in str(error.value)
    assert rival in str(error.value)
    assert decoded(text.encode("cp1250"), encoding="cp1250") == text


@given(st.lists(st.binary(min_size=1, max_size=6), min_size=1, max_size=4))
def test_any_bytes_are_read_or_refused(cells):
    with suppress(InputError):
        assert decoded(b"Town\n" + b"\n".join(cells))


@pytest.mark.parametrize("cell", ["JOSÉ’S", "NESTLÉ®"])
def test_windows_1252_that_is_utf8_by_accident_is_read(cell):
    text = table(["Montréal", "Québec", "Sept-Îles", cell])
    assert decoded(text.encode("cp1252")) == text


@pytest.mark.parametrize("towns", [towns for _, towns in TOWNS] + ["MALMÖ", "Montréal"])
@pytest.mark.parametrize("line", [1, 2])
def test_utf8_with_one_bad_byte_is_refused_with_its_line(towns, line):
    lines = table(towns.split()).encode().splitlines(keepends=True)
    lines.insert(line, b"Z\xfcrich,TN\r\n")
    with pytest.raises(InputError, match=f"line {line + 1}: the text is not utf-8"):
        decoded(b"".join(lines))


@pytest.mark.parametrize(("encoding", "towns"), TOWNS)
@pytest.mark.parametrize("size", [50, 1 << 20])
def test_utf8_after_the_sample_of_a_code_page_is_refused(monkeypatch, encoding, towns, size):
    towns = towns.split()
    monkeypatch.setattr(code_pages, "_ENOUGH_WORDS", len(towns))
    page = encoding.replace("gbk", "gb18030")
    joined = table(towns + ASCII_TOWNS).encode(encoding) + table([" ".join(towns)]).encode()
    with pytest.raises(InputError, match=rf"line 4\d\d: the text is (utf-8, though|not {page})"):
        decoded(joined, size)


def test_a_code_page_after_much_utf8_is_refused():
    joined = table(["Québec", *ASCII_TOWNS]).encode() + "Zürich,TN".encode("cp1252")
    with pytest.raises(InputError, match="line 403: the text is not utf-8"):
        decoded(joined, size=50)


def test_a_bom_says_that_a_bad_byte_is_one():
    with pytest.raises(InputError, match="line 2: the text is not utf-8"):
        decoded(b"\xef\xbb\xbfTown\nZ\xfcrich\n")


def test_a_byte_that_windows_1252_lacks_does_not_make_the_file_another_code_page():
    towns = "Sète Liège Genève Orléans Nîmes Besançon Asnières Lodève Châlons"
    data = table(towns.split()).encode("cp1252") + b"Ly\x8don,TN\r\n"
    with pytest.raises(InputError, match="--encoding"):
        decoded(data)


def test_utf8_that_is_cut_inside_a_character_is_refused():
    with pytest.raises(InputError, match="line 3: the text is not utf-8"):
        decoded("Town\nQuébec\nMontré".encode()[:-1])
