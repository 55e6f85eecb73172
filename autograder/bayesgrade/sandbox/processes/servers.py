"""Chooses a worker's fork server. Only work that uses pandas gets one that has imported it.

Otherwise one student's import would slow every later fork, and take from their memory limit.
"""

from bayesgrade.errors import MarkerFault
from bayesgrade.sandbox.processes.forking import ForkServer
lazy from bayesgrade.sandbox.processes.process import Job, Process


class ForkServers:
    def __init__(self, secrets: list[str], confine: bool, without: list[str]) -> None:
        self._settings = (secrets, confine, without)
        self._first = ForkServer(*self._settings)
        self._by_pandas: dict[bool, ForkServer] = {}

    def protections(self) -> tuple[list[str], str]:
        """Those of the first server. No later one may be less sealed."""
        return self._first.protections()

    def start(self, job: Job) -> Process:
        pandas = "pandas" in job.libraries
        if job.role == "model" and not pandas:
            pandas = min(self._by_pandas, default=False)
        sealed = not self.protections()[1]
        server = self._by_pandas.get(pandas) if self._by_pandas else self._first
        # Unconfined code can kill its server, and so can a shortage of memory.
        if not (server and server.alive()):
            if server:
                server.close()
            server = ForkServer(*self._settings)
        self._by_pandas[pandas] = server
        if sealed and (gap := server.protections()[1]):
            raise MarkerFault(f"student code is no longer confined: {gap}")
        return server.start(job)

    def close(self) -> None:
        for server in self._by_pandas.values() or [self._first]:
            server.close()
