"""Tasks that the owner does themselves, with a tutor, a coach or an examiner."""
