"""The background process that upgrades an index of guides. Its argument is the index's path."""

import sys

from docs_index_builder import IndexBuild

if __name__ == "__main__":
    with IndexBuild(sys.argv[1]) as build:
        build.upgrade()
