"""Answers about a value that is of one of several classes, made from the answers about each class."""

from dataclasses import replace

from docs_index_core.api import ApiObject, Call, Instance, Missing, Packages, Returned


class Union:
    """A use is wrong only if it is wrong for every class."""

    def __init__(self, packages: Packages, value: Instance) -> None:
        self._packages = packages
        self._instances = [Instance(cls) for cls in (value.of, *value.alternatives)]

    def member(self, name: str, *, is_thorough: bool) -> ApiObject | Missing | None:
        answers = [self._packages.member(each, name, is_thorough=is_thorough) for each in self._instances]
        if found := [each for each in answers if isinstance(each, ApiObject)]:
            return (
                found[0] if all(each.deprecation for each in found) else replace(found[0], deprecation=None)
            )
        missing = [each for each in answers if isinstance(each, Missing)]
        if len(missing) < len(answers):
            return None
        least_sure = max(missing, key=lambda each: ("complete", "getattr", "open").index(each.completeness))
        bases = tuple(base for each in missing for base in each.foreign_bases)
        return replace(
            missing[0], completeness=least_sure.completeness, foreign_bases=bases, doubt=least_sure.doubt
        )

    def call(self, method: ApiObject, *, is_thorough: bool) -> Call | None:
        answers = [self._packages.call(*each, is_thorough=is_thorough) for each in self._counterparts(method)]
        calls = list(filter(None, answers))
        if not calls or len(calls) < len(answers):
            return None
        shared = set.intersection(*({each.name for each in call.deprecated_arguments} for call in calls))
        return Call(
            tuple(signature for call in calls for signature in call.signatures),
            all(call.is_certain for call in calls),
            tuple(each for each in calls[0].deprecated_arguments if each.name in shared),
        )

    def result(self, method: ApiObject, **how: bool) -> Returned:
        return _united([self._packages.result(*each, **how) for each in self._counterparts(method)])

    def value(self, held: ApiObject) -> Instance | None:
        return _united([self._packages.value(*each) for each in self._counterparts(held)])

    def _counterparts(self, member: ApiObject) -> list[tuple[ApiObject, Instance]]:
        """Each class's member of that name. Empty if a class may have one that is not known."""
        name = member.name.rpartition(".")[2]
        answers = [(self._packages.member(each, name, is_thorough=False), each) for each in self._instances]
        if any(
            found is None or (isinstance(found, Missing) and found.completeness == "open")
            for found, _ in answers
        ):
            return []
        return [(found, each) for found, each in answers if isinstance(found, ApiObject)]


def _united(results: list[Returned]) -> Instance | None:
    instances = [each for each in results if isinstance(each, Instance)]
    if not instances or len(instances) < len(results):
        return None
    first, *others = {cls.path: cls for each in instances for cls in (each.of, *each.alternatives)}.values()
    return Instance(first, alternatives=tuple(others))
