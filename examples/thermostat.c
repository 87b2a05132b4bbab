/* A thermostat for an ATmega328P, the chip of the Arduino Uno: a thermistor on A0, a heater on 13.
 * sensor_calibration.py writes the header, from thermistor.csv. */
#include <avr/io.h>

#include "celsius.h"

#define WANTED_CELSIUS 21.0f

/* The readings at 80 and -20 degrees, the ends of thermistor.csv. */
#define LEAST_READING 115
#define MOST_READING 935

static int next_reading(void) {
    ADCSRA |= 1 << ADSC;
    while (ADCSRA & (1 << ADSC)) {}
    return ADC;
}

/* celsius() has an answer for any reading. Its end pieces go on past the table, so an unplugged
 * thermistor looks like a hard frost, and a missing reading, NAN, gives an ordinary temperature.
 * Either would leave the heater on for good, so the reading is checked first. */
static int needs_heat(int reading) {
    if (reading < LEAST_READING || reading > MOST_READING) return 0;
    struct celsius_row row;
    row.reading = reading;
    return celsius(&row) < WANTED_CELSIUS;
}

int main(void) {
    ADMUX = 1 << REFS0;       /* measure A0 against the supply */
    ADCSRA = (1 << ADEN) | 7; /* at the clock's speed over 128 */
    DDRB = 1 << PB5;
    for (;;) PORTB = needs_heat(next_reading()) ? 1 << PB5 : 0;
}
