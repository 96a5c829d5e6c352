"""Setting work for a class: problem sets, their sheets and keys, and the students' points."""

from markovlib.classroom.questions import Question

__all__ = ["Question"]
