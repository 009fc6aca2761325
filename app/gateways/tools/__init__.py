"""What Deskhand offers other programs as tools, whichever way they call them."""
