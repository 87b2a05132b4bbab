/* A thermostat for an ATmega328P, the chip of the Arduino Uno: a thermistor on A0, a heater on 13.
 * sensor_calibration.py writes the header. */
#include <avr/io.h>

#include "celsius.h"

#define SUPPLY_VOLTS 5.0f
#define WANTED_CELSIUS 21.0f

static int reading(void) {
    ADCSRA |= 1 << ADSC;
    while (ADCSRA & (1 << ADSC)) {}
    return ADC;
}

int main(void) {
    ADMUX = 1 << REFS0;       /* measure A0 against the supply */
    ADCSRA = (1 << ADEN) | 7; /* at the clock's speed over 128 */
    DDRB = 1 << PB5;
    for (;;) {
        struct celsius_row row;
        row.reading = reading();
        row.volts = SUPPLY_VOLTS;
        PORTB = celsius(&row) < WANTED_CELSIUS ? 1 << PB5 : 0;
    }
}
