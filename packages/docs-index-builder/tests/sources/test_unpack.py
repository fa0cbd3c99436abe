import errno
import gzip
import os
import shutil
import stat
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docs_index_builder._errors import NotSphinxDocsError, SourceError
from docs_index_builder._fetch.archive import Limits, unpack

FORMATS = ["zip", "tar", "gz", "bz2", "xz"]
DOCS = {
    "docs/objects.inv": b"# Sphinx inventory version 2\n# Project: Demo\n",
    "docs/index.html": b"<h1>Home</h1>" * 50,
    "docs/library/café.html": b"<h1>Cafe</h1>" * 50,
    "docs/changelog.html.gz": gzip.compress(b"<h1>Changes</h1>", mtime=0),
    "docs/_static/documentation_options.js": b"VERSION: '1.0'",
}
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)


class Symlink(str):
    pass


class Hardlink(str):
    pass


def pack(form, members):
    buffer = BytesIO()
    if form == "zip":
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in members.items():
                info = zipfile.ZipInfo(name)
                info.external_attr = (stat.S_IFLNK if isinstance(content, Symlink) else stat.S_IFREG) << 16
                archive.writestr(info, content, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()
    with tarfile.open(fileobj=buffer, mode="w" if form in ("tar", "gz") else f"w:{form}") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, bytes):
                info.size = len(content)
                archive.addfile(info, BytesIO(content))
            else:
                info.type = tarfile.SYMTYPE if isinstance(content, Symlink) else tarfile.LNKTYPE
                info.linkname = str(content)
                archive.addfile(info)
    return gzip.compress(buffer.getvalue(), mtime=0) if form == "gz" else buffer.getvalue()


def unpack_bytes(data, folder, **limits):
    (folder / "given.bin").write_bytes(data)
    return unpack(folder / "given.bin", folder / "scratch", Limits(**limits))


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("form", FORMATS)
def test_only_what_the_reader_needs_is_written(form, tmp_path):
    extras = dict.fromkeys(["docs/a.js", "docs/_sources/a.txt", "docs/._a.html", "__MACOSX/._docs"], b"x")
    root = unpack_bytes(pack(form, DOCS | extras), tmp_path)
    assert root.name == "docs"
    assert contents(root.parent) == DOCS


@pytest.mark.parametrize("prefix", ["", "./", "a/b/", "usr/share/doc/demo/html/", "windows\\style\\"])
@pytest.mark.parametrize("form", ["zip", "gz"])
def test_the_root_is_found_at_any_usual_depth(form, prefix, tmp_path, docs_files):
    assert contents(unpack_bytes(pack(form, docs_files(prefix=prefix)), tmp_path)) == docs_files()


def test_a_folder_is_used_in_place(tmp_path, scratch, write_files, docs_files):
    parent = write_files(
        tmp_path / "given", DOCS | docs_files(prefix="docs/older/") | {"maps/objects.inv": ""}
    )
    assert unpack(parent, scratch) == unpack(parent / "docs", scratch) == parent / "docs"
    assert not any(scratch.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_link_to_the_root_is_not_a_second_root(tmp_path, scratch, write_files):
    parent = write_files(tmp_path / "given", DOCS)
    (parent / "latest").symlink_to("docs")
    (parent / "loop").symlink_to(".")
    assert unpack(parent, scratch) == parent / "docs"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"index.html": "<p>"}, "has no objects.inv"),
        ({"objects.inv": DOCS["docs/objects.inv"]}, "with HTML pages"),
        ({"objects.inv": "<html>404</html>", "index.html": "<p>"}, "not a Sphinx inventory"),
        (DOCS | {"other/objects.inv": "", "other/a.html": ""}, r"2 sets of Sphinx docs \('docs', 'other'\)"),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_other_content_is_refused_by_name(files, message, packed, tmp_path, scratch, write_files):
    path = write_files(tmp_path / "holiday", files)
    if packed:
        path = Path(shutil.make_archive(str(path), "zip", path))
    with pytest.raises(NotSphinxDocsError, match=f"holiday.*{message}"):
        unpack(path, scratch)


@pytest.mark.parametrize("data", [b"", b"<!DOCTYPE html><h1>404</h1>", b"%PDF-1.7" + bytes(2000)], ids=len)
def test_a_file_that_is_no_archive_is_refused_by_name(data, tmp_path):
    with pytest.raises(NotSphinxDocsError, match=r"given\.bin is not Sphinx docs"):
        unpack_bytes(data, tmp_path)


def test_a_missing_path_is_named(tmp_path, scratch):
    with pytest.raises(SourceError, match=r"nowhere\.zip does not exist"):
        unpack(tmp_path / "nowhere.zip", scratch)


@pytest.mark.parametrize("form", ["zip", "tar"])
@pytest.mark.parametrize(
    "member",
    [
        {"../out.html": b"x"},
        {"docs/../../out.txt": b"x"},
        {"..\\out.html": b"x"},
        {"C:/out.html": b"x"},
        {"docs/C:out.html": b"x"},
        {"docs/page.html": Symlink("../../out.html")},
        {"docs/_static/page.html": Symlink("../../../out.html")},
        {"docs/up": Symlink("../.."), "docs/up/out.html": b"x"},
    ],
    ids=str,
)
def test_escapes_are_refused(form, member, tmp_path):
    with pytest.raises(SourceError, match=r"given\.bin is refused.*escapes"):
        unpack_bytes(pack(form, DOCS | member), tmp_path)
    assert list(contents(tmp_path)) == ["given.bin"]


def test_absolute_paths_and_links_are_refused(tmp_path):
    outside = (tmp_path / "out.html").as_posix()
    for member in ({outside: b"x"}, {"a.html": Symlink(outside)}, {"a.html": Hardlink(outside)}):
        with pytest.raises(SourceError, match="escapes"):
            unpack_bytes(pack("tar", DOCS | member), tmp_path)


def test_links_to_pages_become_copies_and_shared_assets_are_ignored(tmp_path):
    links = {
        "docs/early.html": Symlink("hard.html"),
        "docs/hard.html": Hardlink("docs/index.html"),
        "docs/loop.html": Symlink("loop.html"),
        "docs/dangling.html": Symlink("gone.html"),
        "docs/_static/jquery.js": Symlink("../../../../javascript/jquery.js"),
    }
    root = unpack_bytes(pack("tar", links | DOCS), tmp_path)
    copies = dict.fromkeys(["docs/early.html", "docs/hard.html"], DOCS["docs/index.html"])
    assert contents(root.parent) == DOCS | copies
    assert not any(path.is_symlink() for path in root.rglob("*"))


@pytest.mark.parametrize("form", ["zip", "gz"])
@pytest.mark.parametrize(
    ("extra", "limits", "message"),
    [
        ({"unread.bin": bytes(2**21)}, {"total_bytes": 2**20}, "unpacks to more than 1 MiB"),
        ({"big.html": bytes(2**21)}, {"page_bytes": 2**20}, "'big.html' is larger than 1 MiB"),
        ({f"{n}.txt": b"" for n in range(10)}, {"files": 10}, "more than 10 files"),
        ({"d/" * 40 + "a.html": b""}, {}, "more than 32 folders deep"),
        (
            {"a.html": bytes(2**19)} | {f"{n}.html": Symlink("a.html") for n in range(3)},
            {"total_bytes": 2**20},
            "unpacks to more than 1 MiB",
        ),
    ],
)
def test_limits_are_stated(form, extra, limits, message, tmp_path):
    with pytest.raises(SourceError, match=message):
        unpack_bytes(pack(form, DOCS | extra), tmp_path, **limits)
    assert list(contents(tmp_path)) == ["given.bin"]


def test_an_oversized_header_is_not_read_into_memory(tmp_path):
    with pytest.raises(SourceError, match="corrupt"):
        unpack_bytes(pack("gz", DOCS | {"a" * 100_000: b""}), tmp_path)


@pytest.mark.parametrize("tail", [b"", b"garbled!" * 200], ids=["cut", "garbled"])
def test_a_tar_that_stops_between_members_is_not_taken_as_whole(tail, tmp_path):
    data = pack("tar", DOCS)
    with tarfile.open(fileobj=BytesIO(data)) as archive:
        boundary = archive.getmembers()[-1].offset
    with pytest.raises(SourceError, match="truncated or corrupt"):
        unpack_bytes(data[:boundary] + tail, tmp_path)


def test_an_encrypted_zip_is_named(tmp_path):
    data = bytearray(pack("zip", DOCS))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(SourceError, match="is encrypted"):
        unpack_bytes(data, tmp_path)


def test_a_full_disk_is_named_and_the_space_is_given_back(tmp_path, monkeypatch):
    def fill(source, target, length):
        target.write(b"part")
        raise OSError(errno.ENOSPC, "No space left on device")

    data = pack("gz", DOCS)
    monkeypatch.setattr(shutil, "copyfileobj", fill)
    with pytest.raises(SourceError, match=r"is full\. Free some space"):
        unpack_bytes(data, tmp_path)
    assert list(contents(tmp_path)) == ["given.bin"]


def test_workers_do_not_pay_for_httpx():
    code = "import sys, docs_index_builder._workers; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


pages = st.dictionaries(st.from_regex(r"docs/([a-c]/){0,3}[x-z]{1,120}\.html", fullmatch=True), st.binary())
paths = st.lists(
    st.sampled_from(["..", ".", "", "docs", "a", "b.html", "C:", "..\\"]), min_size=1, max_size=5
).map("/".join)


@settings(seeded, max_examples=40)
@given(st.sampled_from(FORMATS), pages)
def test_any_pages_come_back_unchanged(form, extra):
    with tempfile.TemporaryDirectory() as folder:
        assert contents(unpack_bytes(pack(form, DOCS | extra), Path(folder)).parent) == DOCS | extra


@seeded
@given(st.sampled_from(FORMATS), st.data())
def test_a_cut_archive_is_refused_or_has_lost_nothing(form, data):
    whole = pack(form, DOCS)
    with tempfile.TemporaryDirectory() as folder:
        try:
            root = unpack_bytes(whole[: data.draw(st.integers(0, len(whole) - 1))], Path(folder))
        except SourceError as error:
            assert "given.bin" in str(error)
        else:
            assert contents(root.parent) == DOCS


@settings(seeded, max_examples=400)
@given(st.sampled_from(["zip", "gz", "bz2", "xz"]), st.data())
def test_a_damaged_archive_is_refused_or_gives_no_damaged_file(form, data):
    damaged = bytearray(pack(form, DOCS))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] ^= data.draw(st.integers(1, 255))
    with tempfile.TemporaryDirectory() as folder:
        try:
            root = unpack_bytes(damaged, Path(folder))
        except SourceError as error:
            assert "given.bin" in str(error)
        else:
            assert contents(root.parent).items() <= DOCS.items()


@seeded
@given(
    st.sampled_from(["zip", "tar"]),
    st.dictionaries(paths.map("docs/{}".format), st.just(b"x") | paths.map(Symlink), max_size=4),
)
def test_no_names_or_links_lead_outside(form, members):
    with tempfile.TemporaryDirectory() as folder:
        # Deeper than any path above can climb, so that a fault would stay inside the temporary folder.
        deep = Path(folder, *"123456")
        deep.mkdir(parents=True)
        try:
            top = unpack_bytes(pack(form, DOCS | members), deep).parent
        except SourceError:
            top = None
        written = [
            p for p in Path(folder).rglob("*") if p.name != "given.bin" and (p.is_symlink() or p.is_file())
        ]
        assert all(top in p.parents and not p.is_symlink() for p in written)
