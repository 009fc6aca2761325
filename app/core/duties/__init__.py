"""Joins the scheduler to the arm, the checklist, the model and the chat."""
