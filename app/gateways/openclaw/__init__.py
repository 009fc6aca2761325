"""Works with OpenClaw, an agent that does tasks on the computer."""
