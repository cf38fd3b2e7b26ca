"""Floats as exact fractions, for models of instructions that no recorded GPU has.

A value is a Fraction, or a Python float where it is a zero, an infinity or NaN.
"""

import math
from dataclasses import dataclass
from fractions import Fraction


def is_negative(value):
    return math.copysign(1, value) < 0 if isinstance(value, float) else value < 0


def is_finite(value):
    return not isinstance(value, float) or math.isfinite(value)


def is_nan(value):
    return isinstance(value, float) and math.isnan(value)


@dataclass(frozen=True)
class Format:
    exponent_bits: int
    fraction_bits: int
    # The bits of the largest finite number.
    largest: int
    has_infinity: bool = True

    @property
    def sign(self):
        return 1 << self.exponent_bits + self.fraction_bits

    @property
    def least_exponent(self):
        return 2 - 2 ** (self.exponent_bits - 1)

    def decode(self, bits):
        """Of the lowest bits."""
        sign, magnitude = -1 if bits & self.sign else 1, bits % self.sign
        if magnitude > self.largest:
            is_infinite = self.has_infinity and magnitude == self.largest + 1
            return sign * math.inf if is_infinite else math.nan
        field, fraction = divmod(magnitude, 2**self.fraction_bits)
        significand = bool(field) + Fraction(fraction, 2**self.fraction_bits)
        value = significand * Fraction(2) ** (self.least_exponent + max(field - 1, 0))
        return sign * (value or 0.0)

    def encode(self, value, rounding="rn", stays_finite=False):
        """`rounding` is a modifier, or the fraction of the last place that `.rs` adds."""
        if is_nan(value):
            return self.sign - 1
        sign = self.sign * is_negative(value)
        if rounding in ("rm", "rp"):
            rounding = "away" if bool(sign) == (rounding == "rm") else "rz"
        if not is_finite(value):
            return sign | self.largest + (not stays_finite)
        size = abs(Fraction(value))
        exponent = max(floor_log2(size), self.least_exponent) if size else self.least_exponent
        places = size / Fraction(2) ** (exponent - self.fraction_bits)
        to_whole = {"rn": round, "rz": math.floor, "away": math.ceil}.get(rounding)
        whole = to_whole(places) if to_whole else math.floor(places + rounding)
        bits = whole + (exponent - self.least_exponent << self.fraction_bits)
        return sign | min(bits, self.largest + (not stays_finite and rounding != "rz"))


def floor_log2(size):
    guess = size.numerator.bit_length() - size.denominator.bit_length()
    return guess - (size < Fraction(2) ** guess)


FORMATS = {
    "f32": Format(8, 23, 0x7F7FFFFF),
    "tf32": Format(8, 10, 0x3FBFF),
    "bf16": Format(8, 7, 0x7F7F),
    "f16": Format(5, 10, 0x7BFF),
    "e5m2": Format(5, 2, 0x7B),
    "e4m3": Format(4, 3, 0x7E, False),
    "e3m2": Format(3, 2, 0x1F, False),
    "e2m3": Format(2, 3, 0x1F, False),
    "e2m1": Format(2, 1, 0x7, False),
}


def power_of(byte):
    """Of .ue8m0."""
    return math.nan if byte == 255 else Fraction(2) ** (byte - 127)


def plus(a, b, rounding):
    if not (is_finite(a) and is_finite(b)):
        return (0 if is_finite(a) else a) + (0 if is_finite(b) else b)
    if total := Fraction(a) + Fraction(b):
        return total
    signs = {is_negative(a), is_negative(b)}
    return -0.0 if signs == {True} or (len(signs) == 2 and rounding == "rm") else 0.0


def fields(bits, width, count):
    """The lowest first."""
    return [bits >> index * width & (1 << width) - 1 for index in range(count)]


def packed(parts, width):
    return sum(part % (1 << width) << index * width for index, part in enumerate(parts))
