"""What the UI is asked to open, from the command line or the start screen."""

from dataclasses import dataclass, field
from pathlib import Path

from aes_offline.workspace.job import Job


@dataclass(frozen=True)
class Request:
    path: Path | None = None
    job: Job = field(default_factory=Job)
    out: Path | None = None
    rubric: Path | None = None
    rater: str = ""
    blind: int = 0
    shows_scores: bool | None = None
    """None keeps what the workspace had."""
    device: str = "auto"
    jobs: int | None = None

    @property
    def options(self) -> list[str]:
        """For a command that the UI runs."""
        named = {"device": self.device, "jobs": self.jobs, "models": self.job.models}
        return [f"--{name}={value}" for name, value in named.items() if value]
