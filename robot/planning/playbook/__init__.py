"""What has worked before, kept as requests that are grounded and rehearsed anew each time."""
