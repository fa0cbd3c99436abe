import os

globals().update(os.environ)
