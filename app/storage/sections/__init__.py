"""Tables of the settings file, for the parts that have many."""
