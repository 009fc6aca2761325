"""The policy gate, which judges steps, and the guard, which judges motor targets."""
