"""The review that follows a conversation."""
