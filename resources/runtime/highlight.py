"""Colours the editor's text with Pygments. The text is only read, and never run.

Each line of input is `[language, text]`. The answer has a list for each line of the text, of
`[start, length, kind]` in UTF-16 units, as Qt counts them.
"""

import json
import site
import sys
from typing import Any

# Isolated mode leaves out the user's packages, where pip often installs on Windows. Elsewhere,
# Debian's copy serves any Python.
sys.path.append(site.getusersitepackages() if sys.platform == "win32"
                else "/usr/lib/python3/dist-packages")

from pygments.lexers import get_lexer_by_name  # noqa: E402
from pygments.token import Comment, Keyword, Name, Number, Operator, String  # noqa: E402

KINDS: dict[Any, str] = {
    Comment: "comment", String.Doc: "comment", Keyword: "keyword", Operator.Word: "keyword",
    String: "string", Number: "number", Name.Builtin: "name", Name.Function: "name"}


def spans_of(language: str, text: str) -> list[list[tuple[int, int, str]]]:
    lines: list[list[tuple[int, int, str]]] = [[]]
    column = 0
    for _, token, piece in get_lexer_by_name(language).get_tokens_unprocessed(text + "\n"):
        kind = next((name for family, name in KINDS.items() if token in family), None)
        for index, part in enumerate(piece.split("\n")):
            if index > 0:
                lines.append([])
                column = 0
            length = len(part.encode("utf-16-le", "replace")) // 2
            if kind and length:
                lines[-1].append((column, length, kind))
            column += length
    return lines


if __name__ == "__main__":
    for request in sys.stdin.buffer:
        print(json.dumps(spans_of(*json.loads(request))), flush=True)
