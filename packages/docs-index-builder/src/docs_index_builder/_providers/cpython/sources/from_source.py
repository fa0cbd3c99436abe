"""The reproducible route: a pinned clone of CPython, a disposable venv, and Sphinx."""

import importlib.util
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.git import git
from docs_index_builder._fetch.offline import OFFLINE_REASON, is_offline
from docs_index_builder._fetch.process import run
from docs_index_builder._fetch.source import DocsSource, Report, file_errors, printable, work_folder
from docs_index_builder._fetch.sphinx import run_sphinx
from docs_index_core import package_key

REPOSITORY = "https://github.com/python/cpython.git"
_TIMEOUT = 1800

# pip keeps the user's index, proxy and certificates, but installs into the venv whatever they say.
_PIP_ENV = {"PIP_USER": "0", "PIP_TARGET": None, "PIP_PREFIX": None, "PIP_ROOT": None, "PYTHONPATH": None}


@dataclass(frozen=True)
class Pin:
    """`requirements` are added to Doc/requirements.txt, and replace its lines for the same packages."""

    tag: str
    commit: str
    requirements: tuple[str, ...]


# Sphinx 3.4 imports pkg_resources and imghdr, and sets no upper bound on packages that have left it behind.
_SPHINX_3_4 = (
    "sphinx==3.4.3",
    "setuptools<70",
    "standard-imghdr; python_version >= '3.13'",
    "alabaster<=0.7.13",
    "docutils<0.18",
    "jinja2<3.1",
    "sphinxcontrib-applehelp<=1.0.4",
    "sphinxcontrib-devhelp<=1.0.2",
    "sphinxcontrib-htmlhelp<=2.0.1",
    "sphinxcontrib-qthelp<=1.0.3",
    "sphinxcontrib-serializinghtml<=1.1.5",
)
PINS: Mapping[str, Pin] = {
    "3.10": Pin("v3.10.20", "842e987df856a5d4db37933c62a3456930a19092", _SPHINX_3_4),
    "3.11": Pin("v3.11.15", "2340a037f7450e70fccfe411e6531afb4d57a312", ("sphinx~=7.2.0",)),
    "3.12": Pin("v3.12.13", "3bb231a6a5dc02b95658877318bf61501a7209e9", ("sphinx~=8.2.0",)),
    "3.13": Pin("v3.13.13", "01104ce1beb3135c2e0c01ec835b994c1f55a1c0", ("sphinx<9",)),
    "3.14": Pin("v3.14.4", "23116f998f6789d8c2fbe5ed5b8146854c8c2a4f", ("sphinx<9",)),
    "3.15": Pin("v3.15.0", "d220409a13b77de7a6c30abe16ea90db01528edc", ("sphinx==8.2.3",)),
}


@dataclass(frozen=True)
class Problem:
    """`name` is git, venv or ensurepip; `what` and `fix` are sentences."""

    name: str
    what: str
    fix: str


def source_build_problems() -> list[Problem]:
    """What this machine lacks for a build from source."""
    problems: list[Problem] = []
    if shutil.which("git") is None:
        fix = "Install it: `sudo apt install git`, `xcode-select --install` or `winget install Git.Git`."
        problems.append(Problem("git", "git is not on PATH.", fix))
    package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
    fix = f"On Debian and Ubuntu, run `sudo apt install {package}`; elsewhere, use a complete Python."
    problems += (
        Problem(module, f"This Python has no {module} module.", fix)
        for module in ("venv", "ensurepip")
        if importlib.util.find_spec(module) is None
    )
    return problems


def build_from_source(
    version: str,
    scratch: Path,
    report: Report,
    *,
    repository: str = REPOSITORY,
    pins: Mapping[str, Pin] = PINS,
) -> DocsSource:
    if version not in pins:
        raise SourceError(f"No source is pinned for Python {version!r}. Pinned: {', '.join(pins)}.")
    if problems := source_build_problems():
        raise SourceError(" ".join(["Cannot build from source.", *(f"{p.what} {p.fix}" for p in problems)]))
    if is_offline() and not Path(repository).is_dir():
        raise SourceError(f"Cannot clone CPython: {OFFLINE_REASON}. Unset it, or give the docs with --from.")
    pin = pins[version]
    report(f"{version}: cloning {pin.tag} from {printable(repository)}")
    # TemporaryDirectory can remove git's read-only files on Windows, which a plain rmtree cannot.
    with (
        file_errors("clone CPython", scratch),
        tempfile.TemporaryDirectory(dir=work_folder(scratch, "cpython"), ignore_cleanup_errors=True) as tree,
    ):
        _clone(repository, pin, Path(tree))
        html = build_cpython_tree(
            Path(tree), pin.requirements, scratch, lambda line: report(f"{version}: {line}")
        )
    return DocsSource(html, f"built from source, {pin.tag} ({pin.commit[:12]})")


def build_cpython_tree(tree: Path, requirements: Sequence[str], scratch: Path, report: Report) -> Path:
    """Build an unpacked CPython's Doc/, and return the HTML. Like `make`, this writes Doc/build/NEWS."""
    tree = tree.absolute()
    if not (tree / "Doc/conf.py").is_file():
        raise SourceError(f"{tree} is not a CPython source tree: it has no Doc/conf.py.")
    with file_errors("prepare the build from source", scratch):
        folder = work_folder(scratch, "build")
        report("installing Sphinx in a disposable venv")
        python = _make_venv(folder / "venv", _write_requirements(tree / "Doc", requirements, folder))
        _write_news(tree, python)
    report("running Sphinx, which takes a few minutes")
    # Sphinx's workers need fork, which is no longer multiprocessing's default in 3.14.
    jobs = "auto" if sys.version_info < (3, 14) else "1"
    html = run_sphinx([python, "-I"], tree / "Doc", folder, name="CPython's docs", jobs=jobs)
    for spent in ("venv", "doctrees"):
        shutil.rmtree(folder / spent, ignore_errors=True)
    return html


def _clone(repository: str, pin: Pin, tree: Path) -> None:
    doing = f"clone {pin.tag} from {printable(repository)}"
    origin = Path(repository).resolve().as_uri() if Path(repository).is_dir() else repository
    clone = ["clone", "--quiet", "--depth=1", f"--branch={pin.tag}", "--", origin, "."]
    git(*clone, doing=doing, cwd=tree, timeout=_TIMEOUT)
    commit = git("rev-parse", "HEAD", doing=doing, cwd=tree, timeout=_TIMEOUT).strip()
    if commit != pin.commit:
        raise SourceError(
            f"{pin.tag} in {printable(repository)} is commit {commit}, not the pinned {pin.commit}. "
            "Nothing from it was run. Check that git and your proxy reach the real repository."
        )


def _write_requirements(doc: Path, pinned: Sequence[str], folder: Path) -> Path:
    """The tree knows which theme and extensions it needs; the pins mend what has aged since its release."""
    own = doc / "requirements.txt"
    lines = own.read_text(encoding="utf-8").splitlines() if own.is_file() else []
    replaced = set(map(_package_in, pinned)) - {None}
    kept = [line for line in lines if _package_in(line) not in replaced]
    if (doc / "constraints.txt").is_file():  # requirements.txt names it by a relative path.
        shutil.copyfile(doc / "constraints.txt", folder / "constraints.txt")
    merged = folder / "requirements.txt"
    merged.write_text("\n".join([*pinned, *kept, ""]), encoding="utf-8")
    return merged


def _package_in(line: str) -> str | None:
    try:
        return package_key(Requirement(line.partition(" #")[0]).name)
    except InvalidRequirement:  # A comment, or one of pip's options.
        return None


def _make_venv(venv: Path, requirements: Path) -> Path:
    cwd = venv.parent
    run([sys.executable, "-I", "-m", "venv", venv], "create a venv", cwd=cwd, timeout=_TIMEOUT)
    python = venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    options = ["--quiet", "--no-input", "--disable-pip-version-check"]
    if is_offline():
        options.append("--no-index")
    # A relative name, since pip takes a path with "#" or "%" in it for a URL.
    install = [python, "-I", "-m", "pip", "install", *options, "-r", requirements.name]
    run(install, "install Sphinx with pip", cwd=cwd, timeout=_TIMEOUT, env=_PIP_ENV)
    return python


def _write_news(tree: Path, python: Path) -> None:
    """The changelog page includes Doc/build/NEWS. Release tarballs have Misc/NEWS; clones have its pieces."""
    news = tree / "Doc/build/NEWS"
    news.parent.mkdir(exist_ok=True)
    if (tree / "Misc/NEWS").is_file():
        shutil.copyfile(tree / "Misc/NEWS", news)
    elif (tree / "Misc/NEWS.d").is_dir():
        merge = [python, "-I", "-X", "utf8", "-m", "blurb", "merge", "-f", news]
        run(merge, "assemble the changelog with blurb", cwd=tree, timeout=_TIMEOUT)
