"""How close a number has to be."""

from math import floor, log10

from msgspec import Struct

from bayesgrade.wording import counted


class Precision(Struct, frozen=True):
    """A number of decimal places or significant figures.

    >>> Precision(3).accepts(0.227, 0.2275), Precision(3).accepts(0.228, 0.2275)
    (True, True)
    >>> Precision(3, significant=True).accepts(0.0, 0.00024)
    False
    """

    digits: int
    significant: bool = False

    def margin(self, exact: float) -> float:
        """Half a unit of the last place, plus a little, so that a tie may round either way."""
        if not self.significant:
            place = -self.digits
        elif exact == 0:
            return 0.0
        else:
            place = floor(log10(abs(exact)) + 1e-12) + 1 - self.digits
        return 0.5 * 10.0**place * (1 + 1e-9) + abs(exact) * 1e-13

    def accepts(self, given: float, exact: float) -> bool:
        """False for NaN and infinity, since neither is within any margin."""
        return abs(given - exact) <= self.margin(exact)

    def __str__(self) -> str:
        unit = "significant figure" if self.significant else "decimal place"
        return counted(self.digits, unit)
