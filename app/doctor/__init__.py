"""Checks what Deskhand needs of this computer, and packs what a bug report needs. No Qt."""
