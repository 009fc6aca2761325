"""Reads what people say about times, reminders, the checklist and duties."""
