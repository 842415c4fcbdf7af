"""Showing users' text in a terminal as text."""

from collections.abc import Iterable, Sequence

from deduction.answers import printable


def text_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """No cell is read as markup, and none is cut short."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for position, name in enumerate(header):
        table.add_column(printable(name), justify="right" if position else "left", overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False, color_system=None, force_jupyter=False)
    if not console.is_terminal:
        console.width = 200
    with console.capture() as captured:
        console.print(table)
    return f"{printable(title)}\n{captured.get()}".removesuffix("\n")
