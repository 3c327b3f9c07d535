"""An export as one zip file."""

import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

import dqs
from dqs.errors import ConflictError, InputError
from dqs.store.formats import archive

MANIFEST = 'format = 1\nname = "sent"\n[[domains]]\nname = "a"\nvalues = "{}"\n'
VALUES = "value,kind,target\nx,leading,\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("sent.zip", "w", method) as file:
        for name, text in files.items():
            file.writestr(name, text)
    return "sent.zip"


def test_a_zip_file_and_a_zipped_folder_lose_nothing(workspace):
    dqs.kb.create("mine", from_="reference")
    dqs.domain.rename("mine", "country", "país")
    original = dqs.kb.publish("mine").content_hash
    dqs.kb.export("mine", "mine.zip")
    with pytest.raises(ConflictError, match="already exists"):
        dqs.kb.export("mine", "mine.zip")
    dqs.kb.export("mine", "mine.zip", overwrite=True)
    dqs.kb.export("mine", "folder")
    shutil.make_archive("by-hand", "zip", base_dir="folder")
    for name in "mine.zip", "by-hand.zip":
        dqs.kb.import_(name, name="copy", replace=True)
        assert dqs.kb.show("copy").content_hash == original


@pytest.mark.parametrize("name", ["../outside.csv", "{here}/outside.csv", "outside.csv"])
def test_no_name_leads_out_of_the_archive(workspace, name):
    Path("outside.csv").write_text(VALUES)
    manifest = MANIFEST.format(name.format(here=Path.cwd().as_posix()))
    sent = zipped({"kb/knowledge-base.toml": manifest, "outside.csv": VALUES, "../left.txt": ""})
    with pytest.raises(InputError, match="has no file"):
        dqs.kb.import_(sent)
    assert not Path("../left.txt").exists()


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"a.csv": VALUES}, "holds no knowledge base"),
        ({"a/knowledge-base.toml": "", "b/knowledge-base.toml": ""}, "several knowledge bases"),
        ({"knowledge-base.toml": "format = "}, "Cannot read sent.zip/knowledge-base.toml"),
        ({"knowledge-base.toml": MANIFEST.format("a.csv"), "a.csv": b"\xff"}, "is not UTF-8"),
        ({"knowledge-base.toml": MANIFEST.format("a.csv"), "a.csv": "\n" * 2**20}, "over 1 MB"),
    ],
)
def test_a_faulty_archive_is_refused(workspace, monkeypatch, files, complaint):
    monkeypatch.setattr(archive, "_MOST_MEGABYTES", 1)
    with pytest.raises(InputError, match=complaint):
        dqs.kb.import_(zipped(files))


def test_an_archive_that_is_cut_or_damaged_anywhere_gives_a_plain_error(workspace):
    path = Path(zipped({"knowledge-base.toml": MANIFEST.format("a.csv"), "a.csv": VALUES}))
    whole = path.read_bytes()
    original = archive.read(path, "sent.zip")
    for place in range(len(whole)):
        for content in whole[:place], whole[:place] + b"\xff" + whole[place + 1 :]:
            path.write_bytes(content)
            with suppress(InputError):
                assert archive.read(path, "sent.zip") == original
