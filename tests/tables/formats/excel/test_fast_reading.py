"""Sheets in every spelling of XML are read as their slow twin reads them."""

import random
import re
import zipfile
from xml.sax.saxutils import quoteattr

import openpyxl
import pandas as pd
import pytest

from dqs.columnar.cells import cells_of, columns_of
from dqs.errors import InputError
from dqs.tables import limits
from dqs.tables.formats.excel.addresses import letters_of
from dqs.tables.formats.excel.from_xlsx import blocks
from dqs.tables.formats.excel.number_formats import Calendar
from dqs.tables.places import Source
from dqs.tables.reading import open_table
from tests.tables.formats.excel import slow_reader

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/spreadsheetml/main"
CODES = [
    *("General", "0.00", "00000", "000\\-00\\-0000", '" D-"00000" "', '0#" "##', "000.00", "\\0#"),
    *("[<=99999]00000;00000\\-0000", "[<100]0;0000", '00"é"" "00', "yyyy-mm-dd", "d.m.yy h:mm"),
    *("h:mm", "[h]:mm"),
]
NUMBERS = [
    *("0", "-0", "1", "59", "60", "61", "60.5", "0.75", "-3", "501", "00501", "5.0", "1E3", "+7"),
    *("45355", "45355.75", "45355.999999999", "2958465", "2958466", "123456789", "1e300", " 12 "),
    *("9007199254740993", "9" * 25, "0.30000000000000004", "NaN", "-INF", "1e999", "&#49;2"),
]
PLAIN_TEXTS = [
    *("", " ", "a", "é😀", "a>b", "&amp;lt;", "&#233;&#x41;", "a\r\nb\rc", "&#13;", "_x000D_"),
    *("_x005F_x0041_", "&#95;x0041_", ' r="B7"', "&lt;row r=&quot;9&quot;>", "/>", "x:c"),
]
ODD_TEXTS = ["<![CDATA[<row r='1'><c>&]]>", "a<!-- <row ><c><v>1</v></c></row> -->b", "a<?x y?>b"]
STRING_COUNT = 40


class Generator:
    """Makes random XML. `oddity` is the chance of each thing that ordinary programs don't write."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.oddity = self.random.choice([0, 0, 0.002, 0.05])
        self.space = self.random.choice(["", "", "\r\n  "])
        self.unaddressed = self.random.choice([0, 0, 0.3, 1])
        self.column_count = self.random.choice([1, 3, 3, 28])
        self.usual_kinds = [self.kind() for _ in range(self.column_count + 1)]

    def chance(self, share):
        return self.random.random() < share

    def kind(self):
        types = [None, "n", "n", "n", "s", "inlineStr", "str", "b", "e", "d"]
        return self.random.choice(types), self.random.choice([None, *range(len(CODES) + 1)])

    def element(self, name, content="", **attributes):
        quote = "'" if self.chance(self.oddity) else '"'
        pairs = [f" {key}={quote}{value}{quote}" for key, value in attributes.items() if value]
        self.random.shuffle(pairs)
        start = f"<{name}{''.join(pairs)}{self.random.choice(['', '', ' '])}"
        if not content and self.chance(0.5):
            return f"{start}/>{self.space}"
        return f"{start}>{content}</{name}>{self.space}"

    def text(self):
        texts = ODD_TEXTS if self.chance(self.oddity / 5) else PLAIN_TEXTS
        return "".join(self.random.choices(texts, k=self.random.randint(1, 2)))

    def string(self):
        text = self.element("t", self.text(), **{"xml:space": self.chance(0.5) and "preserve"})
        if self.chance(self.oddity):
            text += f"<r><rPr><b/></rPr><t>{self.text()}</t></r><rPh><t>guide</t></rPh>"
        return text + (self.element("phoneticPr", fontId=1) if self.chance(self.oddity) else "")

    def number(self):
        scale = 10 ** self.random.randrange(10)
        drawn = [self.random.randrange(scale), self.random.uniform(0, scale)]
        return str(self.random.choice([*drawn, self.random.choice(NUMBERS)]))

    def cell(self, row, position):
        cell_type, style = self.kind() if self.chance(0.1) else self.usual_kinds[position]
        value = {
            "s": lambda: str(self.random.randrange(STRING_COUNT)),
            "str": self.text,
            "b": lambda: self.random.choice(["0", "1", "true", " 1"]),
            "e": lambda: "#N/A",
            "d": lambda: self.random.choice(["2024-03-04", "2024-03-04T09:30:00", "PT5H", "soon"]),
        }.get(cell_type, self.number)()
        content = self.element("v", value)
        if cell_type == "inlineStr":
            content = self.element("is", self.string())
        elif self.chance(0.1):
            content = self.element("f", self.random.choice(["", "A1&gt;2"]), t="shared") + content
        if self.chance(0.15):
            content = self.element("f") if self.chance(0.002) else self.element("v")
        address = not self.chance(self.unaddressed) and f"{letters_of(position)}{row}"
        return self.element("c", content, r=address, t=cell_type, s=style)

    def rows(self):
        names = [f"<is><t>n{position}</t></is>" for position in range(self.column_count)]
        yield self.element("row", "".join(self.element("c", name) for name in names))
        number = 1
        for _ in range(600 // (self.column_count + 4)):
            number += self.random.choice([1, 1, 1, 1, 3, 0])
            positions = [place for place in range(self.column_count) if self.chance(0.9)]
            if not self.unaddressed and self.chance(0.05):
                positions = self.random.choices(range(self.column_count), k=3)
            cells = "".join(self.cell(number, position) for position in positions)
            address = not self.chance(self.unaddressed) and number
            yield self.element("row", cells, r=address, spans="1:3")

    def document(self, root, content, namespace):
        xml = f'<{root} xmlns="{namespace}">{content}</{root}>'
        if self.chance(0.3):
            xml = re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")
        encoding = self.random.choice(["UTF-16", "ISO-8859-1"]) if self.chance(0.1) else "UTF-8"
        xml = f'<?xml version="1.0" encoding="{encoding}"?>\n{xml}'
        return xml.encode(encoding, "xmlcharrefreplace")


def save(sheet, strings, namespace, year):
    def links(**targets):
        each = '<Relationship Id="{0}" Type="a/{0}" Target="{1}.xml"/>'.format
        return f"<Relationships>{''.join(each(*pair) for pair in targets.items())}</Relationships>"

    formats = "".join(
        f'<numFmt numFmtId="{number}" formatCode={quoteattr(code)}/>'
        for number, code in enumerate(CODES, 200)
    )
    styles = "".join(f'<xf numFmtId="{200 + number}"/>' for number in range(len(CODES)))
    parts = {
        "[Content_Types].xml": "",
        "_rels/.rels": links(officeDocument="book"),
        "_rels/book.xml.rels": links(worksheet="sheet", styles="styles", sharedStrings="strings"),
        "book.xml": f'<workbook xmlns="{namespace}" xmlns:r="r"><workbookPr date1904='
        f'"{int(year == 1904)}"/><sheets><sheet name="a" r:id="worksheet"/></sheets></workbook>',
        "styles.xml": f"<s><numFmts>{formats}</numFmts><cellXfs>{styles}</cellXfs></s>",
        "sheet.xml": sheet,
        "strings.xml": strings,
    }
    with zipfile.ZipFile("in.xlsx", "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def read():
    """Return the rows by their numbers, and a function that gives a cell's format."""
    with open_table(Source("in.xlsx"), ["n0"]) as table:
        rows = {}
        for batch in table.batches:
            cells = zip(*map(cells_of, columns_of(batch)), strict=True)
            rows.update(zip(batch.index, cells, strict=True))
    return rows, lambda row, position: table.columns[position].number_formats.at(row)


@pytest.fixture
def plain_blocks(monkeypatch):
    """Make the blocks small, and list the plain ones as they are read."""
    monkeypatch.setattr(blocks, "_SMALLEST_BLOCK", 300)
    monkeypatch.setattr(limits, "BATCH_BYTES", 2500)
    seen = []
    start = blocks.PlainBlock.__init__
    monkeypatch.setattr(
        blocks.PlainBlock, "__init__", lambda block, xml: seen.append(xml) or start(block, xml)
    )
    return seen


@pytest.mark.parametrize("seed", range(60))
def test_any_sheet_is_read_as_one_element_at_a_time(plain_blocks, seed):
    generator = Generator(seed)
    namespace = generator.random.choice([MAIN, STRICT])
    year = generator.random.choice([1900, 1904])
    rows = f"<sheetData>{''.join(generator.rows())}</sheetData><rowBreaks/>"
    sheet = generator.document("worksheet", rows, namespace)
    strings = "".join(f"<si>{generator.string()}</si>" for _ in range(STRING_COUNT))
    strings = generator.document("sst", strings, namespace)
    save(sheet, strings, namespace, year)
    codes = {str(number): code for number, code in enumerate(CODES)}
    calendar = Calendar(year, has_negative_days=True)
    try:
        expected = slow_reader.records(sheet, strings, codes, calendar, generator.column_count)
    except slow_reader.Refused:
        with pytest.raises(InputError, match="no saved result"):
            read()
        return
    rows, format_at = read()
    assert list(rows) == list(expected)
    for number, cells in expected.items():
        assert list(map(repr, rows[number])) == [repr(value) for value, _ in cells]
        for position, (_, code) in enumerate(cells):
            assert code in (None, format_at(number, position))


@pytest.mark.parametrize("engine", ["xlsxwriter", "openpyxl"])
def test_what_ordinary_programs_save_is_plain(plain_blocks, engine):
    columns = {"n0": [f" A & {number}\n" for number in range(200)], "n1": 1.5, "n2": None}
    columns |= {"n3": pd.Timestamp("2024-03-04"), "n4": True}
    pd.DataFrame(columns).to_excel("in.xlsx", index=False, engine=engine)
    assert len(read()[0]) == 200
    plain = b"".join(plain_blocks)
    assert all(b'<row r="%d"' % number in plain for number in range(20, 200))
    assert b"A &amp; 150" in plain


@pytest.mark.parametrize(
    "damaged",
    [
        "<c><v>1</c>",
        "<c><v>a&b</v></c>",
        "<c><v>&nbsp;</v></c>",
        '<c t="s"><v>-1</v></c>',
        '<c t="s"><v>0</v></c>',
        "<c><v>one</v></c>",
        '<c t="str"><v>\xff</v></c>',
    ],
)
def test_damage_among_plain_rows_is_refused(plain_blocks, damaged):
    rows = "<row><c><v>1</v></c></row>" * 300
    sheet = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}<row>{damaged}</row>{rows}</sheetData>'
    save(f"{sheet}</worksheet>".encode("latin-1"), "<sst/>", MAIN, 1900)
    with pytest.raises(InputError, match="damaged"):
        read()


def test_a_late_cell_beyond_the_header_is_refused_unless_it_is_blank():
    book = openpyxl.Workbook()
    for row in [["n0", "n1"]] + [[1, 2]] * 150 + [[1, 2, " "], [1, 2, None, "x"]]:
        book.active.append(row)
    book.save("in.xlsx")
    with pytest.raises(InputError, match="row 153: a cell in column 4"):
        read()
