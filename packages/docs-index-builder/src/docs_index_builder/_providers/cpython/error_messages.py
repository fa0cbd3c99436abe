"""The messages in which Python says that a name is missing, as people paste or retype them."""

_QUOTE = "['\"`‘’]"
_DOTTED = r"\w++(?:\.\w++){0,20}"
_OWNER = rf"{_QUOTE}?(?P<owner>{_DOTTED}){_QUOTE}?"
_NAME = rf"{_QUOTE}?(?P<name>\w+)"
# Without its quotes, only a capital tells a class from the words around it.
_CLASS = rf"(?:(?<={_QUOTE})|\b(?=[A-Z]))(?!NoneType)(?P<owner>{_DOTTED}){_QUOTE}?"


def missing_name_messages() -> tuple[str, ...]:
    """Regular expressions. The group `owner`, if there is one, is the module or class that lacks `name`.

    The groups `module` and `instance` tell an import of a module, and an attribute of an instance.
    """
    return (
        rf"[Nn]o (?P<module>module) named {_QUOTE}?(?P<owner>\w+)\.(?P<name>{_DOTTED})",
        rf"[Nn]o (?P<module>module) named {_QUOTE}?(?P<name>\w++)(?!\.\w)",
        rf"[Cc]annot import name {_NAME}{_QUOTE}? from {_OWNER}",
        rf"(?:[Mm]odule|[Tt]ype object) {_OWNER} has no attribute {_NAME}",
        rf"{_CLASS} (?P<instance>object) has no attribute {_NAME}",
        r"name '(?P<name>\w+)' is not defined",
    )
