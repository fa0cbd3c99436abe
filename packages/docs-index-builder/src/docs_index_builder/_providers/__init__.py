"""Each provider hands a build the docs, hints and symbols of one kind of project."""
