"""Unpacking a wheel, and laying it over an environment."""

import zipfile

import pytest

from docs_index_builder import Environment, InstalledPackages, SourceError, unpack_wheel


def wheel(folder, version, files):
    path = folder / f"shop-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_only_what_is_read_is_kept_and_nothing_leaves_the_folder(tmp_path):
    names = ["shop/a.py", "shop/b.so", "shop/c.csv", "shop-1.data/purelib/d.py", "shop-1.data/scripts/e.py"]
    names += ["../f.py", "shop/../../g.py", str(tmp_path / "h.py"), "other-9.dist-info/METADATA"]
    folder = tmp_path / "deep/unpacked"
    assert unpack_wheel(wheel(tmp_path, "1", dict.fromkeys(names, "x")), folder) == 3
    kept = {path.relative_to(folder).as_posix() for path in (tmp_path / "deep").rglob("*") if path.is_file()}
    assert kept == {"shop/a.py", "shop/b.so", "d.py", "shop-1.dist-info/METADATA", "shop-1.dist-info/RECORD"}
    assert not (tmp_path / "h.py").exists()


def test_what_is_no_wheel(tmp_path):
    path = wheel(tmp_path, "1", {"shop.py": ""})
    with pytest.raises(SourceError, match="no METADATA"):
        unpack_wheel(path, tmp_path / "unpacked")
    path.write_text("not a zip")
    with pytest.raises(SourceError, match="cannot be unpacked"):
        unpack_wheel(path, tmp_path / "unpacked")


def test_the_first_layer_hides_a_distribution_whole(tmp_path):
    for version in ("1", "2"):
        files = {"shop/__init__.py": "", f"shop/v{version}.py": "", f"shop-{version}.dist-info/METADATA": ""}
        unpack_wheel(wheel(tmp_path, version, files), tmp_path / version)
    Environment.write_layers(tmp_path / "both", [tmp_path / "2", tmp_path / "1"])
    packages = InstalledPackages(Environment(tmp_path / "both"))
    assert list(packages.member_names(packages.module("shop"))) == ["v2"]
