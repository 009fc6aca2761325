"""The settings of the gateways, and what the window shows of them."""
