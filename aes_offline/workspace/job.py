"""What is to be scored, and how. A workspace remembers it, so that opening it again scores the same way."""

from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from aes_offline.errors import UsageError
from aes_offline.workspace.store import Store, open_store

if TYPE_CHECKING:
    from aes_offline.engine import Engine
    from aes_offline.intake.paths import Intake
    from aes_offline.intake.tables import Columns


@dataclass(frozen=True)
class Job:
    paths: tuple[str, ...] = ()
    text_column: str | None = None
    id_column: str | None = None
    prompt_column: str | None = None
    prompt_file: str | None = None
    prompt: str = ""
    model: str = ""
    """A fitted model's own text, since its file may be moved or fitted again."""
    models: str | None = None
    alerts: str | None = None

    @classmethod
    def of(
        cls,
        *paths: Path,
        text_column: str | None = None,
        id_column: str | None = None,
        prompt_column: str | None = None,
        prompt: Path | None = None,
        model: Path | None = None,
        models: Path | None = None,
        alerts: Path | None = None,
    ) -> Self:
        prompt_file, pack, phrases = (
            str(path.resolve()) if path else None for path in (prompt, models, alerts)
        )
        question = fitted = ""
        if prompt or model:
            from aes_offline.engine import read_model
            from aes_offline.intake.paths import read_text

            question = read_text(prompt, "prompt") if prompt else ""
            fitted = read_model(model).dumps() if model else ""
        named = tuple(map(str, paths))
        return cls(named, text_column, id_column, prompt_column, prompt_file, question, fitted, pack, phrases)

    def over(self, store: Path) -> Self:
        """With whatever it leaves unsaid taken from the workspace's last job."""
        if not store.exists():
            return self
        with open_store(store, create=True) as opened:
            last = opened.get("job", {})
        unsaid = {each.name for each in fields(self) if not getattr(self, each.name)} & last.keys()
        last["paths"] = tuple(last.get("paths", ()))
        return replace(self, **{name: last[name] for name in unsaid})

    def remember(self, store: Store) -> None:
        store.set(job=asdict(self) | {"paths": [str(Path(path).absolute()) for path in self.paths]})

    def columns(self, keep: tuple[str, ...] = ()) -> Columns:
        from aes_offline.intake.tables import Columns

        return Columns(self.text_column, self.id_column, keep, self.prompt_column)

    def read(self, keep: tuple[str, ...] = ()) -> Intake:
        from aes_offline.intake.paths import FORMS, read_paths

        but = [Path(path) for path in (self.prompt_file, self.alerts) if path]
        intake = read_paths(map(Path, self.paths), self.columns(keep), but)
        if not intake.essays:
            raise UsageError(f"No essays in {', '.join(self.paths)}. It reads {FORMS} files.")
        return intake

    def engine(self, device: str) -> Engine:
        from aes_offline.engine import Engine
        from aes_offline.fitting.model import FittedModel

        fitted = FittedModel.loads(self.model, "The workspace's model") if self.model else None
        return Engine(self.models, device, model=fitted, prompt=self.prompt, alerts=self.alerts)
