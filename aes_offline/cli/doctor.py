"""`aes-offline doctor`."""

import typer

from aes_offline.cli import shared
from aes_offline.reports.safe import for_terminal


def doctor(device: shared.Device = "auto", models: shared.Models = None) -> None:
    """Check the install, the pack, the device and the scores of known essays."""
    from aes_offline.doctor import checks

    failed = False
    for check in checks(models, device):
        print(for_terminal(f"{'ok  ' if check.passed else 'FAIL'}  {check.name}: {check.says}"), flush=True)
        failed |= not check.passed
    raise typer.Exit(int(failed))
