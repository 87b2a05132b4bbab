"""Numbers and text as compilers and databases must be given them, to read them rightly."""

import struct
from array import array
from itertools import count
from math import isinf

from ...errors import RegtreeError

EXACT_INTEGERS = 2**53
"""Up to here, every whole number is a double."""

LARGEST_FACTOR = 2**62
"""The largest power of two that SQLite holds as an integer."""


def single(value: float) -> float:
    """Return the nearest number of single precision.

    >>> single(0.1)
    0.10000000149011612
    """
    nearest = array("f", [value])[0]
    if isinf(nearest):
        raise RegtreeError(f"The tree holds {value:g}, which no float can. Use precision 'double'.")
    return nearest


def single_ceiling(value: float) -> float:
    """Return the least number of single precision that is not below this one.

    A float is below the one exactly if it is below the other, so this can stand for a threshold.

    >>> single(0.7), single_ceiling(0.7)
    (0.699999988079071, 0.7000000476837158)
    """
    nearest = single(value)
    if nearest >= value:
        return nearest
    # Read as an integer, the bits of a float count its steps away from zero.
    (bits,) = struct.unpack("I", struct.pack("f", nearest))
    bits += 1 if value > 0 else -1
    return single(struct.unpack("f", struct.pack("I", bits))[0])


def single_literal(value: float) -> str:
    """Return the nearest float as C writes it, in as few digits as tell it from the others.

    >>> single_literal(0.1), single_literal(2**-30), single_literal(1e-60)
    ('0.1f', '9.313226e-10f', '0.0f')
    """
    nearest = single(value)
    roundings = (float(f"{nearest:.{digits}g}") for digits in count(1))
    return next(f"{short}f" for short in roundings if array("f", [short])[0] == nearest)


def with_exponent(value: float) -> str:
    """Return a number that SQL reads as a double. With no exponent, it would be a decimal."""
    text = repr(float(value))
    return text if "e" in text else f"{text}e0"


def as_quotient(value: float) -> str:
    """Return a number for SQLite, which misreads some decimals by one bit but divides correctly.

    >>> as_quotient(6.5), as_quotient(9.377942), as_quotient(0.1 + 0.2)
    ('6.5', '9377942/1e6', '(1351079888211149*1.0/4503599627370496 /* 0.3 */)')
    """
    text = repr(float(value))
    whole, _, decimals = text.partition(".")
    if "e" in text or abs(int(whole + decimals)) > EXACT_INTEGERS:
        return as_powers_of_two(value)
    digits = int(whole + decimals)
    if digits % 5 ** len(decimals) == 0:  # the decimal is a double exactly
        return text
    return f"{digits}/1e{len(decimals)}"


def as_powers_of_two(value: float) -> str:
    """Return any double exactly, as a whole number times or over powers of two."""
    numerator, denominator = value.as_integer_ratio()
    factors = ""
    while denominator > 1:
        factor = min(denominator, LARGEST_FACTOR)
        factors += f"/{factor}"
        denominator //= factor
    while abs(numerator) >= LARGEST_FACTOR:
        lowest_bit = numerator & -numerator
        factor = min(lowest_bit, LARGEST_FACTOR)
        factors += f"*{factor}"
        numerator //= factor
    return f"({numerator}*1.0{factors} /* {value:.6g} */)"


def enclosed(text: str, mark: str = "'") -> str:
    """Return text between quotation marks, with those inside it doubled."""
    return mark + text.replace(mark, mark * 2) + mark


def postgresql_text(text: str) -> str:
    """Return a string that is the same whether or not the server takes backslashes as escapes."""
    if "\\" in text:
        return "E" + enclosed(text.replace("\\", "\\\\"))
    return enclosed(text)


def mysql_text(text: str) -> str:
    """Return a string that is the same whether or not the server takes backslashes as escapes."""
    if "\\" in text:
        return f"_utf8mb4 X'{text.encode(errors='surrogatepass').hex()}'"
    return enclosed(text)


def spark_text(text: str) -> str:
    """Return a string in which Spark finds no `${variable}` to replace."""
    escaped = text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "$\\{")
    return f"'{escaped}'"


def c_text(text: str) -> str:
    """Return a string of C. Octal escapes keep out quotes, trigraphs and the marks of comments."""
    characters = []
    for byte in text.encode(errors="surrogatepass"):
        is_plain = " " <= chr(byte) <= "~" and chr(byte) not in '"\\?*'
        characters.append(chr(byte) if is_plain else f"\\{byte:03o}")
    return f'"{"".join(characters)}"'
