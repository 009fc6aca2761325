"""The Companion: conversations, routing and events. No Qt."""
