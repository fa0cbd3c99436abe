"""Python's docs: one index for all versions, which builds, repairs and completes itself."""
