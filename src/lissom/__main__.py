"""``python -m lissom``"""

from lissom.cli.main import run

run()
