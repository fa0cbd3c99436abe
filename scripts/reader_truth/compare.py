"""Holds what the package reader is sure of to what importing the packages shows.

    compare.py FACTS_FOLDER VENV... [--only DISTRIBUTION...] [--doubts]

It runs the packages' code, in other processes, so give it only environments that you trust. What importing
shows is kept in FACTS_FOLDER. A release that several environments have is imported and judged once.

A fault is a name that exists although the reader calls it surely absent, or a call that works although the
reader is certain that it fails. The share of namespaces and signatures that it is sure of shows what the
lack of faults costs. Read a fault that ends in `**name`: the function may take those only to refuse them.
"""

import argparse
import json
import os
import pkgutil
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from inspect import Parameter
from itertools import filterfalse
from pathlib import Path
from typing import Any

from docs_index_builder import Environment, InstalledPackages
from docs_index_core.api import ApiObject, Instance, Missing, Signature

NOT_FOR_IMPORT = re.compile(r"\.(?:tests?|test_\w+|conftest|__main__|_?vendor(?:ed)?|setup)(?:\.|$)")
MADE_UP = "no_such_name"
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
Owner = ApiObject | Instance
RealSignature = list[tuple[str, int, bool]]


def imported(venv: Path, modules: list[str], output: Path) -> dict[str, Any]:
    if not output.exists():
        with tempfile.TemporaryDirectory() as folder:
            script, written = Path(__file__).with_name("import_facts.py"), Path(folder, "facts.json")
            subprocess.run(
                [venv / "bin/python", "-I", "-B", script, written],
                input="\n".join(modules).encode(),
                cwd=folder,
                env={"HOME": folder, "TMPDIR": folder, "MPLBACKEND": "agg", "PATH": os.defpath},
                capture_output=True,
                check=True,
            )
            output.write_bytes(written.read_bytes())
    return json.loads(output.read_bytes())


def refused_call(claimed: Signature, real: RealSignature) -> str:
    """Something that the real signature takes, and the claimed one does not."""
    kinds = {each.name: each.kind for each in claimed.parameters}
    real_kinds = [kind for _, kind, _ in real]
    if Parameter.VAR_POSITIONAL in real_kinds and Parameter.VAR_KEYWORD in real_kinds:
        return ""  # A wrapper, whose signature says nothing.
    for name, kind, _ in real if "**kwargs" not in kinds.values() else ():
        is_keyword = kind not in (Parameter.POSITIONAL_ONLY, Parameter.VAR_POSITIONAL) and "__" not in name
        if is_keyword and kinds.get(name) not in ("positional", "keyword-only"):
            return f"**{name}" if kind == Parameter.VAR_KEYWORD else f"the keyword {name}"
    places = sum(kind <= Parameter.VAR_POSITIONAL for kind in real_kinds)
    if "*args" not in kinds.values() and places > sum(each.startswith("pos") for each in kinds.values()):
        return f"{places} positional arguments"
    required = sum(has_no_default and kind not in VARIADIC for _, kind, has_no_default in real)
    if required < sum(each.default is None and "*" not in each.kind for each in claimed.parameters):
        return f"only {required} arguments"
    return ""


class Judge:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.doubts: Counter[str] = Counter()
        self._seen: dict[object, set[int]] = {}

    def faults(self, packages: InstalledPackages, name: str, facts: dict[str, Any]) -> Iterator[str]:
        """Of one module. In a second environment, only what is different there is asked about."""
        seen = self._seen.setdefault((packages.package(name), name), set())
        is_first = not seen

        def new(items: Any) -> list[Any]:
            unseen = [each for each in items if hash(repr(each)) not in seen]
            seen.update(hash(repr(each)) for each in unseen)
            return unseen

        names, classes, values = (
            new(facts["names"]),
            new(facts["classes"].items()),
            new(facts["values"].items()),
        )
        module = packages.module(name) if new([None]) or names or classes or values else None
        if isinstance(module, Missing) and module.completeness == "complete":
            yield f"module {name}"
        if not isinstance(module, ApiObject):
            return
        namespaces: list[tuple[str, Owner, list[str]]] = [("module", module, names)]
        for key, (of_class, of_instances) in classes:
            if isinstance(cls := packages.member(module, key), ApiObject) and cls.kind == "class":
                namespaces += [("class", cls, of_class), ("instance", Instance(cls, True), of_instances)]
        for kind, owner, _ in namespaces if is_first else ():
            self._count(kind, packages.member(owner, MADE_UP))
        for key, members in values:
            held = packages.member(module, key)
            if isinstance(held, ApiObject) and (value := packages.value(held)):
                namespaces.append((f"value {held.name}", value, members))
        for namespace in namespaces:
            yield from self._names(packages, *namespace)
        for key, real in facts["signatures"].items() if is_first else ():
            yield from self._signature(packages, module, key, real)

    def _count(self, kind: str, probe: ApiObject | Missing | None) -> None:
        if isinstance(probe, Missing):
            self.counts[f"{kind}: {probe.completeness}"] += 1
            self.doubts.update([f"{kind}: {probe.doubt}"] if probe.doubt else [])

    def _names(self, packages: InstalledPackages, kind: str, owner: Owner, names: list[str]) -> Iterator[str]:
        self.counts["names"] += len(names)
        # "getattr" allows an instance data of its own, but a class no more methods.
        sure = ("complete", "getattr") if kind == "class" else ("complete",)
        for found in (packages.member(owner, name) for name in names):
            if isinstance(found, Missing) and found.completeness in sure and not is_inherited(found):
                yield f"{kind} {found.owner.name}.{found.name}"

    def _signature(
        self, packages: InstalledPackages, module: ApiObject, key: str, real: RealSignature
    ) -> Iterator[str]:
        receiver = callee = module
        for part in key.split("."):
            receiver, callee = callee, packages.member(callee, part)
            if not isinstance(callee, ApiObject):
                return
        if call := packages.call(callee, receiver, is_thorough=True):
            self.counts["signature: certain" if call.is_certain else "signature: uncertain"] += 1
            refused = [refused_call(each, real) for each in call.signatures]
            deprecated = [f"the keyword {each.name}" for each in call.deprecated_arguments]
            if call.is_certain and all(refused) and refused[0] not in deprecated:
                yield f"signature {callee.name} takes {refused[0]}"


def is_inherited(missing: Missing) -> bool:
    """The reader leaves the standard library to the checker. Private names of its classes are not known."""
    for base in missing.foreign_bases:
        with suppress(ImportError, AttributeError):
            if not (missing.name.startswith("_") or hasattr(pkgutil.resolve_name(base), missing.name)):
                continue
        return True
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("facts", type=Path)
    parser.add_argument("venvs", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", help="judge only these distributions")
    parser.add_argument("--doubts", action="store_true", help="list the commonest reasons for not being sure")
    arguments = parser.parse_args()
    arguments.facts.mkdir(parents=True, exist_ok=True)
    judge, releases, faults = Judge(), set[str](), Counter[str]()
    for venv in map(Path.absolute, arguments.venvs):
        environment = Environment(venv)
        new = [each for each in environment.distributions() if each.label not in releases]
        releases.update(each.label for each in new)
        names = (name for each in new for name in sorted(each.files.modules))
        modules = list(filterfalse(NOT_FOR_IMPORT.search, names))
        with InstalledPackages(environment) as packages:
            for name, facts in imported(venv, modules, arguments.facts / f"{venv.parent.name}.json").items():
                owner = environment.owner(name)
                if owner and not NOT_FOR_IMPORT.search(name) and owner.key in (arguments.only or [owner.key]):
                    for fault in judge.faults(packages, name, facts):
                        faults[fault.partition(" ")[0]] += 1
                        print(f"{owner.key}: {fault}", flush=True)
    for doubt, count in judge.doubts.most_common(300) if arguments.doubts else ():
        print(f"{count:6} {doubt}")
    print(f"{len(releases)} releases: {dict(sorted(judge.counts.items()))}")
    print(f"faults: {dict(faults)}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
