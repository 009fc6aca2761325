"""Colours, fonts, icons and the language: what every widget follows."""
