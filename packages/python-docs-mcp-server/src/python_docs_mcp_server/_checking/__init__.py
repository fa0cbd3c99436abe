"""Hands code to the checker with all that its project says: the targets, the packages and the own modules.

`projects` serves the tool and the commands. For the commands, `walk` finds files, `files` and `notebooks`
read them, and `workers` spreads them over the cores.
"""
