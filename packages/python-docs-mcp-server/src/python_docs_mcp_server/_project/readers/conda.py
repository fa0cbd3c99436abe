"""conda's environment files, and pixi's manifest."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ..files import NOTHING, Declaration
from .documents import Table, find, get, load_toml, requested_range, requirement, strings, table_requirements
from .pip import parse_requirements

# channel::name, then a range, then perhaps a build: conda-forge::numpy=1.26.4=py312h0_0, numpy 1.26.* *_0.
_SPECIFICATION = re.compile(
    r"""
    (?: \S+ :: )? (?P<name> [\w.-]+ ) \s* (?: \[ version = ['"]? )?
    (?P<range> (?: [<>=!~]* \s* \d [\w.*!+]* (?: \s* [,|] \s* )? )* )
    """,
    re.VERBOSE,
)
# Well-known packages whose distribution has another name than their conda package.
_DISTRIBUTIONS = {
    "dask-core": "dask",
    "matplotlib-base": "matplotlib",
    "msgpack-python": "msgpack",
    "opencv": "opencv-python",
    "py-opencv": "opencv-python",
    "py-xgboost": "xgboost",
    "pytables": "tables",
    "python-duckdb": "duckdb",
    "python-graphviz": "graphviz",
    "pytorch": "torch",
    "redis-py": "redis",
    "seaborn-base": "seaborn",
}
_PYTHONS = ("python", "python-freethreading")


def parse_environment_file(text: str) -> Declaration:
    if "dependencies" not in text:  # Other tools use some of the same file names.
        return NOTHING
    import yaml

    try:
        document = yaml.load(text, yaml.BaseLoader)  # It makes only strings, lists and dicts.
    except yaml.YAMLError as error:
        raise ValueError(f"not valid YAML: {' '.join(str(error).split())[:200]}") from None
    if not (items := get(document, "dependencies", list)):
        return NOTHING
    declared = _read_specifications(("", item) for item in strings(items))
    pip_lines = next(filter(None, (get(item, "pip", list) for item in items)), [])
    pip = parse_requirements("\n".join(strings(pip_lines)))
    return replace(
        declared,
        environment=get(document, "name", str) or get(document, "prefix", str) or None,
        requirements=declared.requirements + pip.requirements,
        includes=pip.includes,
    )


def parse_pixi(text: str) -> Declaration:
    return replace(read_pixi_table(load_toml(text)), is_manifest=True)


def read_pixi_table(pixi: Table) -> Declaration:
    """From `pixi.toml`, or from `[tool.pixi]` in `pyproject.toml`."""
    specifications: list[tuple[str, str]] = []
    from_pypi: list[tuple[str, str]] = []
    for group, feature in {"": pixi, **get(pixi, "feature", dict)}.items():
        for target, table in {"": feature, **get(feature, "target", dict)}.items():
            for name, value in get(table, "dependencies", dict).items():
                constraint = value if isinstance(value, str) else get(value, "version", str)
                # Features often stand for other Pythons to test with, so only the default ones count.
                if name not in _PYTHONS or not group or group in _default_features(pixi):
                    specifications.append((group or target, f"{name} {constraint}"))
            requirements = table_requirements(get(table, "pypi-dependencies", dict))
            from_pypi += [(group or target, item) for item in requirements]
    declared = _read_specifications(specifications)
    return replace(declared, requirements=(*declared.requirements, *from_pypi))


def _default_features(pixi: Table) -> list[str]:
    return strings(find(pixi, "environments.default.features") or find(pixi, "environments.default"))


def _read_specifications(specifications: Iterable[tuple[str, str]]) -> Declaration:
    python = NOTHING
    requirements: list[tuple[str, str]] = []
    for group, text in specifications:
        if not (found := _SPECIFICATION.match(text.strip())):
            continue
        name, constraint = found["name"].lower(), re.sub(r"(?<=\d)\*", ".*", found["range"])
        if name in _PYTHONS:
            python = python if python.version else requested_range(constraint)
        elif name != "pip":
            requirements.append((group, requirement(_DISTRIBUTIONS.get(name, name), constraint)))
    return replace(python, requirements=tuple(requirements))
