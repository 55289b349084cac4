"""A program of its own: a workbook on its standard input, and the cells of each visible sheet as JSON on its output.

The library lays a sheet out as a full rectangle, and aborts the process when that does not fit in memory. One stray
cell in a far corner is enough, so it must not run inside the kiosk.
"""

import io
import json
import sys

MAX_CELLS = 2_000_000
TOO_LARGE, UNREADABLE, LOCKED = 3, 4, 5
_MAX_MEMORY = 768 * 1024 * 1024


def main() -> int:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
    sheets: dict[str, object] = {}
    cells = 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        for about in book.sheets_metadata:
            sheets[about.name] = []
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                cells += sheet.height * sheet.width
                if cells > MAX_CELLS:
                    return TOO_LARGE
                rows = enumerate(sheet.to_python(), 1 + (sheet.start or (0, 0))[0])
                sheets[about.name] = [(line, [_text(cell) for cell in row]) for line, row in rows]
    except CalamineError as error:
        if "limit" in str(error):
            return TOO_LARGE
        return LOCKED if isinstance(error, PasswordError) else UNREADABLE
    print(json.dumps(sheets))
    return 0


def _text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)[:5000]


if __name__ == "__main__":
    sys.exit(main())
