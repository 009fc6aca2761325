"""The conversation: messages, task cards and the message field."""
