"""The kinds of chore, by subject. A kind is a function from dice to a job, and its name keys its wordings."""
