"""The floating modes: the ball, alone or with the input or the chat, and the way between all four."""
