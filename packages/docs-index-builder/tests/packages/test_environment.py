"""Finding distributions in each kind of environment, and telling their contents apart."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from docs_index_builder import Environment, InstalledPackages, SourceError

SHOP = {"shop/__init__.py": "def pay():\n    'Pays in cash.'\n"}


@pytest.mark.parametrize(
    "layout",
    [
        "lib/python3.12/site-packages",
        "lib/python3.14t/site-packages",
        "lib64/python3.12/site-packages",
        "lib/pypy3.11/site-packages",
        "Lib/site-packages",
        "lib/python3/dist-packages",
        "local/lib/python3.12/dist-packages",
        "lib",
        ".",
    ],
)
def test_each_layout_is_found(install, tmp_path, layout):
    install(SHOP, into=tmp_path / "prefix" / layout)
    assert [each.name for each in Environment(tmp_path / "prefix").distributions()] == ["shop"]


def test_a_folder_with_no_packages_is_refused(tmp_path):
    with pytest.raises(SourceError, match="no site-packages"):
        Environment(tmp_path)


def test_of_several_pythons_the_named_one_counts_or_else_the_newest(install, tmp_path):
    for python in ("3.9", "3.12"):
        install(SHOP, version=python, into=tmp_path / f"usr/lib/python{python}/site-packages")
    versions = [Environment(tmp_path / "usr", each).distributions()[0].version for each in ("3.9", None)]
    assert versions == ["3.9", "3.12"]


def test_a_virtual_environment_comes_before_the_system_packages_that_it_includes(
    install, environment, tmp_path
):
    system = tmp_path / "usr/lib/python3.13/site-packages"
    install(SHOP, version="0.1", into=system)
    install({"bank.py": ""}, "bank", into=system)
    install(SHOP)
    (tmp_path / "venv/pyvenv.cfg").write_text(
        f"home = {tmp_path}/usr/bin\r\ninclude-system-site-packages = True\r\n"
    )
    assert [(each.name, each.version) for each in environment().distributions()] == [
        ("shop", "1.0"),
        ("bank", "1.0"),
    ]


def test_metadata_and_import_names(install, environment):
    metadata = (
        "Requires-Dist: bank>=2\nProject-URL: Docs, https://shop.example\nProject-URL: Bad, file:///x\n"
    )
    install(
        {**SHOP, "_fast.cpython-313-x86_64-linux-gnu.so": b"", "../bin/run.py": ""},
        "Py_Shop",
        metadata=metadata,
    )
    found = environment().distribution("py.shop")
    assert (found.name, found.key, found.import_names) == ("Py_Shop", "py-shop", ("shop", "_fast"))
    assert (found.requirements, found.links) == (("bank>=2",), {"Docs": "https://shop.example"})
    assert environment().distribution("shop.pay").name == "Py_Shop"


def test_a_distribution_with_no_record_of_its_files(site, write, environment):
    info = {"PKG-INFO": "Name: pyshop\nVersion: 2\n", "top_level.txt": "shop\n"}
    write(site, SHOP | {f"pyshop-2.egg-info/{name}": text for name, text in info.items()})
    assert InstalledPackages(environment()).read("shop.pay").package.name == "pyshop"


def test_each_part_of_a_namespace_package_has_its_own_distribution(install, environment):
    install({"cloud/store/__init__.py": "def put(): ..."}, "cloud_store", "1")
    install({"cloud/queue/__init__.py": "def push(): ..."}, "cloud_queue", "2")
    packages = InstalledPackages(environment())
    assert [packages.read(name).package.version for name in ("cloud.store.put", "cloud.queue.push")] == [
        "1",
        "2",
    ]
    assert "`queue`, `store`" in packages.read("cloud").text


HOOKS = {
    "a path": lambda root: {"_shop.pth": f"# A comment\nimport os\n{root}\r\n"},
    "setuptools": lambda root: {
        "__editable___shop_finder.py": f"MAPPING: dict = {{'shop': {str(root / 'shop')!r}}}"
    },
    "editables": lambda root: {
        "_editable_impl_shop.py": f"F.map_module('shop', {str(root / 'shop/__init__.py')!r})"
    },
    "meson": lambda root: {
        "_shop_editable_loader.py": f"install('shop', {{'shop'}}, {str(root / 'build')!r})"
    },
}


@pytest.mark.parametrize("hook", HOOKS)
def test_an_editable_install_is_read_where_it_lies_and_edits_show(
    install, write, environment, tmp_path, hook
):
    root = tmp_path / "my project"
    write(root, SHOP | {"pyproject.toml": "", "tests/__init__.py": "", "setup.py": "", "notes/a.py": ""})
    info = install(HOOKS[hook](root))
    (info / "direct_url.json").write_text(json.dumps({"url": root.as_uri(), "dir_info": {"editable": True}}))
    packages = InstalledPackages(environment())
    packages.refresh()
    shop = packages.environment.distribution("shop")
    before = shop.fingerprint()
    assert shop.import_names == ("shop",)
    assert packages.read("shop.pay").url == f"{(root / 'shop/__init__.py').as_uri()}#L1"

    write(root, {"shop/__init__.py": "from .cards import pay", "shop/cards.py": "def pay():\n    'By card.'"})
    packages.refresh()
    assert "By card." in packages.read("shop.pay").text
    assert shop.fingerprint() != before


def test_the_fingerprint_goes_by_content(install, environment, site, tmp_path):
    def fingerprint(folder):
        return Environment(folder).distribution("shop").fingerprint()

    install(SHOP)
    install(SHOP, into=tmp_path / "copy")
    install({"shop/__init__.py": "def pay():\n    'Pays in gold.'\n"}, into=tmp_path / "fork")
    original = fingerprint(site)
    assert fingerprint(tmp_path / "copy") == original != fingerprint(tmp_path / "fork")

    file = site / "shop/__init__.py"
    later = (file.stat().st_atime, file.stat().st_mtime + 60)
    os.utime(file, later)
    assert fingerprint(site) == original
    file.write_text(file.read_text().replace("cash", "kind"))
    os.utime(file, later)
    assert fingerprint(site) != original


def test_stubs_for_a_single_module_add_to_its_source(install, environment):
    install({"shop.py": "def pay():\n    'Pays.'"})
    install({"shop-stubs/__init__.pyi": "def pay() -> None: ...\ndef fast() -> int: ..."}, "types_shop")
    packages = InstalledPackages(environment())
    assert "Pays." in packages.read("shop.pay").text
    assert packages.read("shop.fast").url.endswith("shop-stubs/__init__.pyi#L2")


def test_installing_stubs_changes_the_fingerprint(install, environment):
    install(SHOP)
    before = environment().distribution("shop").fingerprint()
    install({"shop-stubs/__init__.pyi": "def pay() -> None: ..."}, "shop_stubs")
    assert environment().distribution("shop").fingerprint() != before


def test_import_name_says_what_comes_first_and_where_an_editable_install_lies(
    install, write, environment, tmp_path
):
    files = {"aisle.py": "", "till.py": ""}
    install(files, name="market", metadata="Import-Name: aisle; private\nImport-Name: till")
    root = tmp_path / "project"
    write(root, {"pyproject.toml": "", "acme/store/__init__.py": "def pay(): ...", "tools/__init__.py": ""})
    info = install({"shop.pth": str(root)}, metadata="Import-Name: acme.store")
    (info / "direct_url.json").write_text(json.dumps({"url": root.as_uri(), "dir_info": {"editable": True}}))
    assert environment().distribution("market").import_names == ("till", "aisle")
    assert environment().distribution("shop").import_names == ("acme",)
    assert InstalledPackages(environment()).find("acme.store.pay").kind == "function"


def test_folders_that_a_distributions_path_file_adds(install, environment):
    lines = "# The shop's folders\r\nwin\r\nwin\\lib\r\nimport os\r\n/nowhere\r\n"
    install({"shop.pth": lines.encode(), "win/till.py": "def ring(): ...", "win/lib/cart/__init__.py": ""})
    assert environment().distribution("shop").import_names == ("cart", "till")
    assert InstalledPackages(environment()).find("till.gone").completeness == "complete"


@pytest.mark.parametrize("line", ["{}", "import site; site.addsitedir('{}')"])
def test_a_folder_of_packages_that_a_path_file_adds(install, site, environment, tmp_path, line):
    install(SHOP, into=tmp_path / "base")
    (site / "base.pth").write_text(line.format((tmp_path / "base").as_posix()))
    assert environment().distribution("shop").version == "1.0"


def test_a_backport_is_read_but_a_relic_does_not_hide_the_standard_library(install, environment):
    install({"asyncore.py": "class dispatcher: ...", "typing.py": "List = list"})
    packages = InstalledPackages(environment())
    assert packages.find("asyncore.dispatcher").package.name == "shop"
    assert packages.find("typing.List") is None


def test_threads_may_share_a_distribution(install, environment):
    install({f"shop/m{number}.py": "" for number in range(300)})
    distribution = environment().distribution("shop")
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: distribution.fingerprint(), range(8)))) == 1


def test_a_field_that_is_too_long_for_replies_gives_way_to_the_folders_name(install, environment):
    info = install(SHOP)
    (info / "METADATA").write_text(f"Name: {'x' * 200_000}\nVersion: {'1' * 200_000}\nSummary: {'a ' * 9000}")
    shop = environment().distribution("shop")
    assert (shop.name, shop.version, len(shop.summary) < 1000) == ("shop", "1.0", True)


def test_required_keys_leave_out_extras_and_what_does_not_parse(install, environment):
    required = ["Py_Cart>=1", "till; os_name == 'nt'", "pytest; extra == 'test'", "what ?", "extra-bag[big]"]
    install(SHOP, metadata="".join(f"Requires-Dist: {each}\n" for each in required))
    assert environment().distribution("shop").required_keys == {"py-cart", "till", "extra-bag"}
