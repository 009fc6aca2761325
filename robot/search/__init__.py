"""Where to look next for what is hidden, with or without a model."""
