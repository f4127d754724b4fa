"""The owner's calendars: ICS files, and the events in them."""
