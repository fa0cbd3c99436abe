"""What each directive shows, whether reST, MyST or MkDocs spells it."""

import re
import textwrap
from collections.abc import Callable
from itertools import takewhile

from docs_index_builder._markup import sections
from docs_index_builder._markup.blocks import dedented
from docs_index_builder._markup.guides import tables
from docs_index_builder._markup.guides.document import Document, Mark
from docs_index_builder._markup.guides.files import excerpt
from docs_index_builder._markup.inline import html_lines
from docs_index_builder._markup.knowledge import KNOWN, inverted
from docs_index_builder._text import code, fenced, marked, one_line
from docs_index_core import Name

Read = Callable[[list[str]], list[str]]

_KINDS = inverted("directives")
_MAX_DEPTH = 24
_OPTION = re.compile(r":([\w-]+):(?: +(.*)|$)")
_CODE_MARKS = re.compile(KNOWN["patterns"]["code_marks"])
_DOTTED_NAME = re.compile(r"(?:async |@)?([\w.]*)")
_TERMS = re.compile(r"((?:^\S.*\n)+|\A .*\n)((?:^(?: .*)?\n)*)", re.MULTILINE)
_FLAG = re.compile(r"(?:^|, )(-[\w-]+)")


def example(lines: list[str], language: str = "") -> list[str]:
    text = textwrap.dedent(_CODE_MARKS.sub("", "\n".join(lines))).rstrip()
    language = "pycon" if text.lstrip().startswith(">>>") else KNOWN["code_languages"].get(language, language)
    return [fenced([text], language)] if text else []


class Directive:
    """`read` gives the blocks of lines in the markup that the directive stands in."""

    def __init__(self, document: Document, name: str, argument: str, lines: list[str], read: Read) -> None:
        self._document = document
        self._name = name.lower().removeprefix("py:").removeprefix("std:")
        self._read = read
        # An argument may run on, up to the options or a blank line.
        self._arguments = [argument.strip(), *takewhile(lambda line: line and not _OPTION.match(line), lines)]
        self._options: dict[str, str] = {}
        rest = lines[len(self._arguments) - 1 :]
        option_lines = list(takewhile(lambda line: _OPTION.match(line) or line[:1] == " ", rest))
        for found in filter(
            None, map(_OPTION.match, "\n".join(option_lines).replace("\n ", " ").split("\n"))
        ):
            self._options[found[1]] = (found[2] or "").strip().removeprefix("'").removesuffix("'")
        self._argument = self._arguments[0]
        self._content = rest[len(option_lines) :]
        self._body = dedented([*self._arguments[1:], *self._content])

    def blocks(self) -> list[str]:
        if self._document.depth == _MAX_DEPTH:
            return example([self._argument, *self._body])
        self._document.depth += 1
        blocks = self._shown()
        self._document.depth -= 1
        return list(filter(None, blocks))

    def _shown(self) -> list[str]:
        document, options = self._document, self._options
        match self._name:
            case "currentmodule" | "module":
                document.module = "" if self._argument == "None" else self._argument
                label = document.label(self._argument, "py", "module") if self._name == "module" else ""
                return [label, *self._described(self._body)]
            case "raw":
                return self._read(html_lines("\n".join(self._body))) if self._argument == "html" else []
            case "glossary":
                return self._glossary()
            case "autosummary":
                names = [code(line.strip(" ~")) for line in [self._argument, *self._body] if line.strip()]
                return [f"API: {', '.join(names)}"] if names else []
            case "changelog" if version := options.pop("version", ""):
                return [document.heading(2, version, version), *self._described(self._body)]
            case "change":
                blocks = self._read([self._argument, *self._body])
                tags, tickets = options.get("tags", ""), options.get("tickets")
                blocks = sections.led_by(f"[{tags}]", blocks) if tags else blocks
                return [marked("- ", [*blocks, f"Tickets: {tickets}"] if tickets else blocks)]
            case name if name in KNOWN["version_directives"]:
                return sections.version_note(name, [self._argument, *self._body], self._read)
            case _:
                return self._by_kind()

    def _by_kind(self) -> list[str]:
        match _KINDS.get(self._name):
            case "unshown":
                return []
            case "code":
                return self._code()
            case "include":
                return self._include()
            case "layout":
                return self._read(self._body)
            case "titled":
                return self._titled(self._described(self._body))
            case "table":
                return self._titled(self._table())
            case "py" | "std" as domain:
                return self._definition(domain)
            case _ if self._name.startswith("c:"):
                return self._definition("c")
            case _ if self._name.startswith("auto"):
                return self._docstring()
            case _:
                blocks = self._described([self._argument, *self._body])
                return sections.labelled(sections.directive_title(self._name), blocks) if blocks else []

    def _described(self, lines: list[str]) -> list[str]:
        shown = [(name, value) for name, value in self._options.items() if name in KNOWN["options"]["shown"]]
        facts = [f"{name.capitalize()}: {' '.join(self._read([value]))}" for name, value in shown if value]
        return [*facts, *self._read(lines)]

    def _titled(self, blocks: list[str]) -> list[str]:
        title = " ".join(self._read([self._argument])).replace("**", "")
        return sections.labelled(title, blocks) if title else blocks

    def _code(self) -> list[str]:
        if "suppress" in self._options or "hide" in self._options:
            return []
        if self._name != "math" and re.fullmatch(r"[\w+-]*", self._argument):
            language = self._argument or KNOWN["code_languages"].get(self._name, "")
            return self._captioned(example(self._body, language))
        return self._captioned(example([self._argument, *self._body]))

    def _captioned(self, blocks: list[str]) -> list[str]:
        caption = " ".join(self._read([self._options.get("caption", "")]))
        return [f"{caption.rstrip(':.')}:", *blocks] if caption else blocks

    def _include(self) -> list[str]:
        options = self._options
        is_code = self._name == "literalinclude" or "literal" in options or "code" in options
        if self._argument.startswith("<"):  # docutils' own files only define substitutions.
            return []
        found = self._document.include(self._argument, lambda text: excerpt(text, options), is_code=is_code)
        language = options.get("language") or options.get("code") or "python" * self._argument.endswith(".py")
        return self._captioned(example(found, language)) if is_code else found

    def _table(self) -> list[str]:
        if self._name == "list-table":
            return tables.table(tables.listed_rows(self._body), self._read)
        file = self._options.get("file")
        lines = self._document.include(file, str, is_code=True) if file else self._body
        head = tables.csv_rows([self._options.get("header", "")], ",")
        return tables.table(head + tables.csv_rows(lines, self._options.get("delim", "")), self._read)

    def _glossary(self) -> list[str]:
        blocks: list[str] = []
        for terms, body in _TERMS.findall("\n".join([*self._body, ""])):
            if terms.startswith((".. ", " ")):
                blocks += self._read(f"{terms}{body}".split("\n"))
                continue
            titles = [term.strip("`") for term in terms.splitlines()]
            names = tuple(Name(title, "std", "term", f"term-{'-'.join(title.split())}") for title in titles)
            mark = Mark("term", ", ".join(titles), names[0].anchor, names=names)
            blocks += self._entry(mark, f"#### {mark.title}", self._read(dedented(body.split("\n"))))
        return blocks

    def _entry(self, mark: Mark, head: str, body: list[str]) -> list[str]:
        start = self._document.mark(mark._replace(has_end=bool(body)))
        return [start + head, *body, self._document.mark(Mark("end")) if body else ""]

    def _docstring(self) -> list[str]:
        """Its text is the object's docstring, which the package's own index has."""
        name = self._full_name(self._argument)
        if self._name == "automodule":
            name = self._document.module = self._argument
        return [f"API: {code(name)}" if name else "", *self._members(name, self._content)]

    def _definition(self, domain: str) -> list[str]:
        signatures = [
            one_line(each) for each in "\n".join(self._arguments).replace("\\\n", "").split("\n") if each
        ]
        role = KNOWN["python_roles"].get(self._name, self._name).removeprefix("c:")
        if domain == "py":
            found = [(name, name) for name in map(self._full_name, signatures)]
        elif domain == "c":
            found = [
                (name, f"c.{name}")
                for each in signatures
                for name in re.findall(r"\w+", each.split("(")[0])[-1:]
            ]
        else:
            words = [word for each in signatures for word in _FLAG.findall(each) or each.split()[:1]]
            found = [(word, f"{role}-{word.lstrip('-')}") for word in words]
        if not (names := tuple(Name(name, domain, role, anchor) for name, anchor in found if name)):
            return self._described([self._argument, *self._body])
        prefix = f"{role} " if role in ("class", "exception") else "@" if self._name == "decorator" else ""
        signatures = [prefix + signature.replace("\\*", "*") for signature in signatures]
        is_listed = self._options.keys().isdisjoint(("noindex", "no-index"))
        mark = Mark("definition", names[0].name, names[0].anchor, 0, names * is_listed, tuple(signatures))
        head = "\n".join(f"#### {code(signature)}" for signature in signatures)
        return self._entry(mark, head, self._members(names[0].name, self._content))

    def _members(self, name: str, lines: list[str]) -> list[str]:
        before = self._document.owner
        if self._name.endswith(("class", "exception")):
            self._document.owner = name
        blocks = self._described(dedented(lines))
        self._document.owner = before
        return blocks

    def _full_name(self, signature: str) -> str:
        found = _DOTTED_NAME.match(signature)
        name, owner = found[1] if found else "", self._document.owner
        if owner:
            return f"{owner}.{name.removeprefix(owner.rpartition('.')[2] + '.')}"
        module = self._options.get("module", self._document.module)
        is_full = not module or name.partition(".")[0] == module.partition(".")[0] != name
        return name if is_full or not name else f"{module}.{name}"
