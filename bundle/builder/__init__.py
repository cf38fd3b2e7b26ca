"""Builds llama.cpp for the jobs of jobs.toml; see docs/bundles.md."""

from pathlib import Path

# A checkout, or the part of one that is installed.
ROOT = Path(__file__).resolve().parents[2]


class Failure(Exception):
    """Its message names the cause and, where there is one, the cure."""


class WrongCall(Failure):
    """The command line is at fault."""
