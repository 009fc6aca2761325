"""Installing the optional parts."""
