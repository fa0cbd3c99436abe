"""Joins an interpreter's facts with the stubs', and then the versions with each other."""

from probe import Fact, is_private

Facts = dict[str, Fact]

PLATFORMS = ("linux", "darwin", "win32")


def home(facts: Facts, name: str) -> str:
    """The name under which `name` is described, with every alias on its path followed."""
    path = ""
    for part in name.split("."):
        path = f"{path}.{part}" if path else part
        path = facts.get(path, {}).get("alias") or path
    return path


def split_call(call: list[str]) -> tuple[list[str], list[str]]:
    """The positional-only parameters, and the rest."""
    return (call[: call.index("/")], call[call.index("/") + 1 :]) if "/" in call else ([], call)


def joined_call(fact: Fact, stubs: list[list[str]]) -> list[str]:
    """The interpreter's signature, with what each platform's stub knows beyond it."""
    real, stub = fact.get("call"), stubs[0]
    positional, keywords = split_call(stub)
    if real is None and fact.get("keywords") is False:
        names = [name for name in stub if name.isidentifier()]
        return [*names, "/"] if names else []
    if real is None and fact.get("keywords") and positional:
        # Whatever the stub says, those may be keywords too, under names that nobody has written down.
        return list(dict.fromkeys([*keywords, "**"]))
    if real is None:
        call = stub
    elif "..." in real:
        call = [*real, *(name for name in keywords if name != "**")]
    elif "**" in real:
        named = [name for name in real if name != "**"]
        # The stub dates the keywords that it lists, but may leave some out (`tkinter.Misc.configure`).
        call = [*([*named, *keywords] if named else stub), *([] if "**" in stub else ["..."])]
    else:
        call = real
    elsewhere = [name for other in stubs[1:] for name in split_call(other)[1] if name not in stub]
    return list(dict.fromkeys([*call, *elsewhere]))


def join_stubs(real: Facts, stubs: dict[str, Facts]) -> Facts:
    """One version's facts. A name that only the stubs have is marked `stub`."""
    facts = {name: dict(fact) for name, fact in real.items()}
    for name in sorted(set().union(*stubs.values())):
        platforms = [platform for platform in PLATFORMS if name in stubs[platform]]
        stub = stubs[platforms[0]][name]
        owner, _, attr = name.rpartition(".")
        owner = home(facts, owner)
        own_name = f"{owner}.{attr}" if owner else attr
        if own_name not in facts:
            if any(f"{base}.{attr}" in facts for base in facts.get(owner, {}).get("bases", ())):
                continue
            if owner and (owner not in facts or (is_private(attr) and is_private(owner))):
                continue
            if stub["kind"] == "class" and is_private(attr):
                continue
            bases = [home(real, base) for base in stub.get("bases", ())]
            bases += [above for base in bases for above in facts.get(base, {}).get("bases", ())]
            facts[own_name] = {"kind": stub["kind"], "stub": True, "bases": list(dict.fromkeys(bases))}
        if len(platforms) < len(PLATFORMS):
            facts[own_name].setdefault("platforms", platforms)
        else:
            facts[own_name]["platforms"] = []
        target = home(facts, own_name)
        if stub.get("dynamic") and target in facts and target not in ("object", "type"):
            facts[target] |= {"closed": False, "dynamic": True}
        if target == own_name or target.rpartition(".")[2] == attr:
            annotate(facts.get(target, {}), [stubs[platform][name] for platform in platforms], real)
            if stub.get("deprecated") and target == own_name:
                facts[target]["deprecated_in_stub"] = stub["deprecated"]
    for name, fact in facts.items():
        if fact["kind"] == "class":
            fact["yields"] = item_class(name, facts)
        if any(facts.get(base, {}).get("dynamic") for base in fact.get("bases", ())):
            fact["closed"] = False
        if "makes" in fact:
            fact["returns"] = fact["makes"]
        if "hidden_by" in fact:
            fact |= {"kind": "class", "alias": fact["hidden_by"]}
    return facts


def item_class(name: str, facts: Facts) -> str | None:
    """What iterating over an instance of a class gives."""
    for owner in (name, *facts[name].get("bases", ())):
        if iterator := facts.get(f"{owner}.__iter__"):
            item = iterator.get("yields") or facts.get(f"{owner}.__next__", {}).get("returns")
            return name if item == "Self" else item
    return None


def annotate(fact: Fact, stubs: list[Fact], real: Facts) -> None:
    """Adds what the stubs of each platform know."""
    stub = stubs[0]
    same_kind = (fact.get("kind") == "class") == (stub["kind"] == "class")
    if same_kind and stub.get("call") is not None and not fact.get("opaque"):
        fact["call"] = joined_call(fact, [each.get("call") or [] for each in stubs])
    is_called = fact.get("kind") in ("function", "method")
    same_use = fact.get("kind") != "class" and is_called == (stub["kind"] in ("function", "method"))
    for key in ("returns", "yields", "enters"):
        if same_use and (cls := stub.get(key)) and all(each.get(key) == cls for each in stubs):
            fact[key] = home(real, cls)


def settle(by_version: Facts) -> tuple[Facts, list[str]]:
    """One name's facts in the versions that have it, and the versions for which that is unknown.

    The interpreters decide. But a build leaves out C functions and constants that its system's headers
    lack, so where a stub has one of those and an interpreter has not, neither is believed.
    """
    real = {version: fact for version, fact in by_version.items() if not fact.get("stub")}
    if not real or by_version[next(reversed(by_version))]["kind"] == "attribute":
        return by_version, []
    doubtful = any(fact.get("native") or fact["kind"] == "module" for fact in real.values())
    return real, [version for version in by_version if version not in real and doubtful]


def align_positional(calls: dict[str, list[str]]) -> dict[str, list[str]]:
    """Gives positional-only parameters the names that they have last, since no caller sees a renaming."""
    last = next(reversed(calls.values()))
    newest = [name for name in last if name.isidentifier()]
    aligned = {}
    for version, call in calls.items():
        positional = split_call(call)[0]
        # A longer run stands for `*args`, and none of that has become a keyword (`strict` of `map`).
        names = split_call(last)[0] if len(positional) > len(newest) else newest
        renamed = [
            new if old not in newest and new not in call else old
            for old, new in zip(positional, names, strict=False)
        ]
        aligned[version] = [*renamed, *call[len(renamed) :]]
    return aligned
