"""Wires the learning services together."""

from psos.app.doors import Doors
from psos.app.improving.corrections import Corrections
from psos.app.learning.curriculum import Curriculum
from psos.app.learning.preparation import Preparation
from psos.app.learning.sittings import Sittings
from psos.app.learning.sources import Sources
from psos.app.learning.speaking import Speaking
from psos.app.learning.staff import Staff
from psos.app.learning.timetable import Timetable
from psos.app.librarian import Librarian
from psos.core.learning.courses import Courses
from psos.core.release.probation import Probation


class School:
    def __init__(
        self,
        doors: Doors,
        courses: Courses,
        librarian: Librarian,
        corrections: Corrections,
        probation: Probation,
    ) -> None:
        staff = Staff(doors, courses, corrections, probation)
        self.sources = Sources(courses, doors.library)
        self.timetable = Timetable(doors.records.vault, courses)
        self.preparation = Preparation(staff, self.sources)
        self.curriculum = Curriculum(staff, librarian, self.sources, self.preparation)
        self.sittings = Sittings(staff, self.timetable, self.sources)
        self.speaking = Speaking(staff)
