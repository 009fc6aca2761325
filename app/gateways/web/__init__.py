"""What the gateways that speak HTTP have in common: the token, the guard and the server."""
