"""Build for an ATmega328P, and run on a simulated one."""

import re
import struct
import subprocess

from tests.support import program, run

CHIP = "atmega328p"

MAIN = """#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#include <math.h>
#include "tree.h"

static const {struct} rows[] PROGMEM = {{{rows}}};

static void send(char character) {{
    while (!(UCSR0A & (1 << UDRE0))) {{}}
    UDR0 = character;
}}

int main(void) {{
    UCSR0B = 1 << TXEN0;
    for (unsigned i = 0; i < sizeof rows / sizeof *rows; i++) {{
        {struct} row;
        memcpy_P(&row, rows + i, sizeof row);
        union {{ float value; uint32_t bits; }} answer = {{{name}(&row)}};
        send('=');
        for (int shift = 28; shift >= 0; shift -= 4) {{
            send("0123456789abcdef"[answer.bits >> shift & 15]);
        }}
        send('\\n');
    }}
    cli();
    sleep_mode(); /* with no interrupt to wake it, this ends the simulation */
}}
"""


def built(source, folder, compiler="avr-gcc"):
    """Compile a program, and return the bytes of flash and of static RAM that it takes."""
    flags = [f"-mmcu={CHIP}", "-Os", "-Wall", "-Wextra", "-Werror", "-I."]
    run(program(compiler), *flags, source, "-o", "board.elf", cwd=folder)
    sizes = run(program("avr-size"), "board.elf", cwd=folder).splitlines()[1]
    code, data, zeros = map(int, sizes.split()[:3])
    return code + data, data + zeros


def output(folder):
    """Run the program that was built, and return what it sends."""
    words = [program("simavr"), "-m", CHIP, "-f", "16000000", "board.elf"]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=60)
    return done.stdout + done.stderr


def simulated(writer, rows, folder, compiler="avr-gcc"):
    """Return the board's answers for rows that are written in C, and the program's RAM."""
    (folder / "tree.h").write_text(writer.program())
    main = MAIN.format(struct=writer.struct, name=writer.name, rows=", ".join(rows))
    (folder / "main.c").write_text(main)
    _, ram = built("main.c", folder, compiler)
    answers = re.findall("=([0-9a-f]{8})", output(folder))
    return [struct.unpack(">f", bytes.fromhex(answer))[0] for answer in answers], ram
