"""What holds for every entry of FORMATS. A new format is tested here without a change."""

import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from dqs.tables.formats import CSV, FORMATS

OPTIONS = "--kb reference --map State=us-ca-state --data-only"
TABLE = 'State,Zip,Note\nTN,02108,"Zoë said ""NA"",\ntwice"\nOH,NA,x\n'
SUFFIXES = [suffix for entry in FORMATS for suffix in entry.all_suffixes]
TEXT_FORMATS = [entry for entry in FORMATS if entry.is_text]
BINARY_FORMATS = [entry for entry in FORMATS if not entry.is_text]
FORMATS_KNOWN_BY_CONTENT = [entry for entry in FORMATS if entry.first_bytes or entry is CSV]


def name_of(file_format):
    return file_format.name


@pytest.fixture
def write(run):
    """Write TABLE to a file of the given name, in the format that the name stands for."""

    def write(name, status=0):
        return run(f"cleanse - {OPTIONS} -o {name}", status, input=TABLE)

    return write


def test_no_suffix_stands_for_two_formats():
    assert len(set(SUFFIXES)) == len(SUFFIXES)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_what_is_written_reads_back(run, write, suffix):
    write(f"out{suffix}")
    assert run(f"cleanse out{suffix} {OPTIONS}").stdout == TABLE


@pytest.mark.parametrize("file_format", FORMATS_KNOWN_BY_CONTENT, ids=name_of)
@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["as it is", "gzipped"])
def test_a_format_is_recognised_on_standard_input(run, write, file_format, pack):
    name = f"out{file_format.suffixes[0]}"
    write(name)
    assert run(f"cleanse - {OPTIONS}", input=pack(Path(name).read_bytes())).stdout == TABLE


@pytest.mark.parametrize("file_format", TEXT_FORMATS, ids=name_of)
def test_a_text_format_can_be_written_gzipped(write, file_format):
    name = f"out{file_format.suffixes[0]}"
    write(name)
    write(f"{name}.gz")
    assert gzip.decompress(Path(f"{name}.gz").read_bytes()) == Path(name).read_bytes()


@pytest.mark.parametrize("file_format", BINARY_FORMATS, ids=name_of)
def test_a_binary_format_is_not_written_gzipped(write, file_format):
    assert "dqs cannot write" in write(f"out{file_format.suffixes[0]}.gz", status=1).stderr


def test_a_name_that_is_refused_gets_the_list_of_formats(write):
    complaint = write("out.pdf", status=1).stderr
    assert all(entry.suffixes[0] in complaint for entry in FORMATS)


def test_no_reader_or_writer_is_loaded_before_it_is_used():
    script = "import sys, dqs.tables.reading, dqs.tables.writing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    names = [name for entry in FORMATS for name in (entry.reader, entry.writer)]
    assert {name.partition(":")[0] for name in names}.isdisjoint(loaded)
