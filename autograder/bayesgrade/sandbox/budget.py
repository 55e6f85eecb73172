"""The time that one submission may take, shared between its questions."""

from bayesgrade.sandbox import clock


class Budget:
    """Wall time, counted from when this is made. The default fits Gradescope's ten minutes."""

    def __init__(self, seconds: float = 480.0) -> None:
        self._seconds, self._reserve = seconds, seconds / 24
        self._end = self.deadline = clock.now() + seconds

    def left(self) -> float:
        """The seconds that the whole submission still has."""
        return max(0.0, self._end - clock.now())

    def share(self, questions: int) -> None:
        """Begin a question. `questions` counts it and all that will follow it, in both passes.

        It may use whatever is not held back for the others, so a slow solution gets more than an
        equal share when the rest are quick, and a hanging one starves nobody.
        """
        # However many questions there are, half of the time is free for the few that need it.
        self._reserve = min(self._reserve, self._seconds / 2 / questions)
        held = min(self._reserve, self.left() / questions) * (questions - 1)
        self.deadline = self._end - held
