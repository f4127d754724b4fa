"""The Personal Learning Agent: it writes courses, marks answers and tutors."""
