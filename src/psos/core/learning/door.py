"""The door of an agent that teaches. It can also run an exercise's code."""

from psos.core.door import Door
from psos.core.effects import interpreter
from psos.core.identity.profile import Action


class StudyDoor(Door):
    def run_python(self, code: str) -> str:
        """In the interpreter that reaches nothing. Handing in an answer, or making a course, gives leave."""
        self._pass(Action.TEST)
        return interpreter.run_python(code, {}, self.watch)
