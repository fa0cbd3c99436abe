"""The background process that upgrades indexes of guides. Its arguments are their paths."""

import sys

from docs_index_builder import IndexBuild

if __name__ == "__main__":
    for path in sys.argv[1:]:
        with IndexBuild(path) as build:
            build.upgrade()
