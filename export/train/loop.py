"""The training loop that the three neural models share: seeded, resumable, on any device."""

import shutil
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from safetensors.torch import save_model
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from export.recipe import Schedule

CHECKPOINT_SECONDS = 600.0
_ROWS_A_STEP = 1024
_PRETRAINED = ("encoder.", "t5.")


def batches_of(count: int, schedule: Schedule, seed: int) -> list[list[int]]:
    """Indices of `count` examples in batches, shuffled anew each epoch."""
    rng = np.random.default_rng(seed)
    epochs = [rng.permutation(count) for _ in range(int(np.ceil(schedule.epochs)))]
    order = np.concatenate(epochs)[: round(count * schedule.epochs)].tolist()
    return [order[i : i + schedule.batch] for i in range(0, len(order), schedule.batch)]


def fit[Batch](
    model: nn.Module,
    batches: Sequence[Batch],
    collate: Callable[[Batch], dict[str, Any]],
    schedule: Schedule,
    weights: Path,
) -> None:
    """Minimises the sum of the named losses that `model` returns, and saves `weights`.

    Goes on from the checkpoint beside `weights`, if there is one.
    """
    accelerator = new_accelerator()
    trained = [(name, p) for name, p in model.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for name, p in trained if name.startswith(_PRETRAINED) == is_old], "lr": rate}
        for is_old, rate in ((True, schedule.rate), (False, schedule.head_rate))
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    total, warmup = len(batches), max(1, round(schedule.warmup * len(batches)))
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warmup, (total - step) / max(1, total - warmup))
    )
    running, optimizer = accelerator.prepare(model.train(), optimizer)
    accelerator.register_for_checkpointing(rates)
    checkpoint = weights.with_name("checkpoint")
    if checkpoint.exists():
        accelerator.load_state(str(checkpoint))

    saved, means = time.monotonic(), dict[str, float]()
    done = rates.last_epoch
    bar = tqdm(batches[done:], weights.parent.name, total, initial=done, mininterval=10, smoothing=0.1)
    for batch in bar:
        losses = running(**send_to_device(collate(batch), accelerator.device))
        accelerator.backward(sum(losses.values()))
        accelerator.clip_grad_norm_([p for _, p in trained], 1.0)
        optimizer.step()
        rates.step()
        optimizer.zero_grad()
        means = {k: 0.99 * means.get(k, v.item()) + 0.01 * v.item() for k, v in losses.items()}
        bar.set_postfix(means, refresh=False)
        if time.monotonic() - saved > CHECKPOINT_SECONDS:
            partial = checkpoint.with_suffix(".partial")
            accelerator.save_state(str(partial), safe_serialization=False)
            shutil.rmtree(checkpoint, ignore_errors=True)
            partial.rename(checkpoint)
            saved = time.monotonic()
    weights.parent.mkdir(parents=True, exist_ok=True)
    save_model(model, str(weights.with_suffix(".partial")))
    weights.with_suffix(".partial").replace(weights)
    shutil.rmtree(checkpoint, ignore_errors=True)


def fit_classifier(
    layers: nn.Module, rows: Tensor, targets: Tensor, *, passes: int, most_steps: int, rate: float
) -> None:
    """For a network small enough to fit in seconds, whose outputs are logits of separate chances."""
    steps = min(most_steps, 100 + passes * len(rows) // _ROWS_A_STEP)
    optimizer = torch.optim.AdamW(layers.parameters(), weight_decay=0.1)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, steps, pct_start=0.1)
    for batch in torch.randint(len(rows), (steps, _ROWS_A_STEP)):
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(layers(rows[batch].float()), targets[batch]).backward()
        optimizer.step()
        rates.step()


def new_accelerator() -> Accelerator:
    """In bf16 where the device has instructions for it; without them it is slower than float32."""
    has_bf16 = (
        torch.cuda.is_bf16_supported if torch.cuda.is_available() else torch.cpu._is_avx512_bf16_supported
    )
    return Accelerator(mixed_precision="bf16" if has_bf16() else "no")
