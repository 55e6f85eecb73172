"""An assignment in the style of Gradescope's samples: a module, and a suite that imports it."""

from textwrap import dedent

SOLUTION = '''"""A calculator, and some probability."""

import math
import random
from dataclasses import dataclass

import numpy as np

from bayeskit import Factor

PRECISION = 4


class CalculatorError(ValueError):
    pass


class Calculator:
    """Evaluates sums in postfix notation."""

    def __init__(self):
        self.history = []

    def eval(self, text):
        stack = []
        for word in text.split():
            if word in "+*":
                stack.append(self._apply(word, stack.pop(), stack.pop()))
            elif word.isdigit():
                stack.append(int(word))
            else:
                raise CalculatorError(f"unknown word {word}")
        self.history.append(stack[0])
        return stack[0]

    def _apply(self, sign, a, b):
        return a + b if sign == "+" else a * b

    def __len__(self):
        return len(self.history)

    def __getitem__(self, at):
        return self.history[at]


@dataclass
class Vector:
    x: float
    y: float

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)


def mean(values):
    return sum(values) / len(values)


def scale(values, by):
    values[:] = [each * by for each in values]


def normalize(factor):
    return Factor(factor.variables, factor.values / np.sum(factor.values))


def factorial(n):
    return math.factorial(n)


def expectation(function, outcomes):
    return mean([function(each) for each in outcomes])


def roll(generator=random):
    return generator.randint(1, 1000)


def greet():
    print("Hello,", input("Name? "))


if __name__ == "__main__":
    print(Calculator().eval(input()))
'''

HEADER = """import io
import random
import unittest
from contextlib import redirect_stdout
from unittest import mock

import numpy as np
from gradescope_utils.autograder_utils.decorators import *

from bayeskit import Factor
import calculator
from calculator import Calculator, CalculatorError, Vector, mean
"""

TESTS = f'''{HEADER}

class TestCalculator(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.shared = Calculator()

    def setUp(self):
        self.calc = Calculator()

    @weight(1)
    @number("1.1")
    @tags("sums")
    def test_add(self):
        """Evaluate 1 1 +"""
        self.assertEqual(self.calc.eval("1 1 +"), 2)

    @weight(2)
    @number("1.2")
    @visibility("after_due_date")
    def test_history(self):
        """Remember results"""
        self.shared.eval("2 3 *")
        self.shared.history.append(7)
        self.assertEqual((len(self.shared), self.shared[0], list(self.shared)), (2, 6, [6, 7]))
        self.shared.history = []
        self.assertFalse(self.shared)
        self.assertIsInstance(self.shared, Calculator)

    @weight(1.5)
    @hide_errors("Think about bad input.")
    def test_errors(self):
        """Refuse bad input"""
        with self.assertRaisesRegex(CalculatorError, "unknown word zebra") as caught:
            self.calc.eval("zebra")
        self.assertIsInstance(caught.exception, ValueError)
        self.assertRaises(ZeroDivisionError, mean, [])


class TestFunctions(unittest.TestCase):
    @partial_credit(4)
    @visibility("hidden")
    def test_means(self, set_score=None):
        """Means"""
        set_score(2 * (mean([9071, 9073]) == 9072) + 2 * (mean([1, 2]) == 1.5))

    @weight(1)
    def test_values(self):
        """Values"""
        self.assertAlmostEqual(mean(np.array([0.1, 0.2])), 0.15, calculator.PRECISION)
        self.assertEqual(calculator.factorial(300) // calculator.factorial(299), 300)
        result = calculator.normalize(Factor(["A"], [1, 3]))
        np.testing.assert_allclose(result.values, [0.25, 0.75])
        self.assertEqual(calculator.expectation(lambda x: x * x, range(4)), 3.5)

    @weight(1)
    def test_in_place(self):
        """Changes its argument"""
        values, array = [1, 2], np.ones(2)
        self.assertIsNone(calculator.scale(values, by=3))
        calculator.scale(array, 2)
        self.assertEqual((values, array.tolist()), ([3, 6], [2, 2]))

    @weight(1)
    @visibility("after_published")
    def test_vectors(self):
        """Vectors"""
        self.assertEqual(Vector(1, 2) + Vector(3, 4), Vector(4, 6))

    @weight(1)
    def test_console(self):
        """Console"""
        with mock.patch("builtins.input", return_value="Ada"):
            with redirect_stdout(io.StringIO()) as out:
                calculator.greet()
            with mock.patch("builtins.print") as printed:
                calculator.greet()
        self.assertEqual(out.getvalue(), "Hello, Ada\\n")
        printed.assert_called_once_with("Hello,", "Ada")
        with mock.patch("sys.stdin", io.StringIO("Bo\\n")):
            with mock.patch("sys.stdout", new_callable=io.StringIO) as out:
                calculator.greet()
        self.assertEqual(out.getvalue(), "Name? Hello, Bo\\n")

    @weight(1)
    def test_chance(self):
        """Seeds and mocks"""
        ours, theirs = random.Random(5), random.Random(5)
        expected = [ours.randint(1, 1000) for _ in range(2)]
        self.assertEqual([calculator.roll(theirs) for _ in range(2)], expected)
        random.seed(5)
        self.assertEqual(calculator.roll(), expected[0])
        with mock.patch("calculator.mean", return_value=8) as fake:
            self.assertEqual(calculator.expectation(abs, [-1]), 8)
        fake.assert_called_once_with([1])
        self.assertEqual(calculator.expectation(abs, [-1]), 1)

    @leaderboard("mean", "asc")
    def test_rank(self, set_leaderboard_value=None):
        set_leaderboard_value(mean([1, 2]))

    @unittest.skip("next term")
    @weight(50)
    def test_later(self):
        self.fail()
'''

TOML = """format = 1
title = "Calculator"

[code]
module = "calculator"

[questions.suite]
kind = "unittest"
"""


def write(folder, tests=TESTS, toml=TOML, solution=SOLUTION):
    (folder / "tests").mkdir(parents=True)
    (folder / "tests/test_calculator.py").write_text(tests)
    (folder / "assignment.toml").write_text(toml)
    (folder / "solution.py").write_text(solution)
    (folder / "handout.md").write_text("Write a calculator.\n")
    return folder


def suite_of(methods):
    """A test file with these methods in one class."""
    body = "".join(f"    {line}\n" for line in dedent(methods).splitlines())
    return f"{HEADER}\n\nclass Tests(unittest.TestCase):{body}"


def changed(*pairs):
    text = SOLUTION
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text
