"""Write the manual's two generated pages: python tools/manual [FOLDER]

FOLDER is docs/reference by default.
"""

import sys
from pathlib import Path

from commands_page import commands_page
from python_page import python_page

folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "docs/reference"
(folder / "commands.md").write_text(commands_page(), encoding="utf-8")
(folder / "python.md").write_text(python_page(), encoding="utf-8")
