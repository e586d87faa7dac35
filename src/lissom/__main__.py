"""``python -m lissom``"""

from lissom.cli.main import main

main()
