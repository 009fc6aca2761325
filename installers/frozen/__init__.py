"""The PyInstaller build that every system's installer wraps. It runs in the build environment."""
