"""The walk itself, a module for each kind of node. `statements` starts it."""
