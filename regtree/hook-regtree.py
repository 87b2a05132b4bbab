"""What PyInstaller must know to freeze a program that uses regtree. Nothing else reads this."""

from pathlib import Path

package = Path(__file__).parent

datas = [
    (str(path), str(path.parent.relative_to(package.parent)))
    for path in package.rglob("*")
    if path.suffix in (".css", ".html", ".js")
]
"""The parts of the report and the explorer, each with the folder in which it belongs."""

excludedimports = ["numpy", "sklearn", "typing_extensions"]
"""These are large, and regtree needs them only in a program that imports them itself."""
