"""Language models behind OpenAI-compatible servers. Only `wire` imports `openai`, on first use."""
