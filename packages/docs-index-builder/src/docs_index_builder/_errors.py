"""The exception tree. Each message names the cause and the remedy."""


class BuildError(Exception):
    """Base of every error that this package raises. The previous index is untouched."""


class SourceError(BuildError):
    """Docs could not be found, downloaded, unpacked or built from source."""


class NotSphinxDocsError(SourceError):
    """The file or folder is not Sphinx HTML."""


class NoDocsError(NotSphinxDocsError):
    """It has no guides or release notes in reST or Markdown either."""
