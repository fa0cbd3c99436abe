"""Each function in the `results` table of the reader's `knowledge.toml` exists, and gets its class."""

import pytest

from docs_index_builder._api.knowledge import knowledge
from docs_index_core.api import Instance

MODULES = {
    "GroupBy": "pandas.core.groupby",
    "async_sessionmaker": "sqlalchemy.ext.asyncio",
    "scoped_session": "sqlalchemy.orm",
    "sessionmaker": "sqlalchemy.orm",
}


@pytest.mark.parametrize("name", knowledge().results)
def test_a_listed_result_is_known(current_packages, name):
    package, first, *rest = name.split(".")
    function = current_packages.find(".".join([MODULES.get(first, package), first, *rest]))
    result = current_packages.result(function)
    assert isinstance(result, Instance)
    assert result.of.name.rpartition(".")[2] in knowledge().results[name][0]
