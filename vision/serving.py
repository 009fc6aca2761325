"""Starts the process of a `Worker`. Were `vision.worker` the main module, its errors would not pickle."""

from vision.worker import serve

if __name__ == "__main__":
    serve()
