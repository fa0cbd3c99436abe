"""Each provider writes the index of one kind of project: its docs, hints and symbols."""
