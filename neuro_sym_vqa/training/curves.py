"""A run's log as TensorBoard events and as a picture."""

import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from matplotlib.figure import Figure
from torch.utils.tensorboard import SummaryWriter

from neuro_sym_vqa.backends.devices import rank
from neuro_sym_vqa.storage.atomic_files import replacing
from neuro_sym_vqa.storage.files import storable
from neuro_sym_vqa.training.runs import Run


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """Drawing runs many weakref callbacks, and Python drops an interrupt that lands in one."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


class Curves:
    def __init__(self, run: Run) -> None:
        self.run = run
        events = str(run.folder / "events")
        usable = rank() == 0 and storable(events) == events  # TensorBoard takes only paths in UTF-8
        self.writer = SummaryWriter(events, purge_step=run.state.step + 1) if usable else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.writer:
            self.writer.close()

    @_ctrl_c_put_off()
    def update(self) -> None:
        if self.writer:
            entry = self.run.state.log[-1]
            by_type = {f"accuracy/{name}": share for name, share in entry["by_type"].items()}
            for tag, value in {
                "loss": entry["loss"],
                "accuracy/overall": entry["accuracy"],
                **by_type,
            }.items():
                self.writer.add_scalar(tag, value, entry["step"])
            self.writer.flush()
        if rank() == 0:
            draw_curves(self.run.state.log, self.run.folder / "curves.png")


def draw_curves(log: Sequence[Mapping[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    minutes = [entry["seconds"] / 60 for entry in log]
    left.plot(minutes, [entry["loss"] for entry in log], ".-", color="black")
    left.set(xlabel="Minutes", title="Training loss", ylim=(0, None))
    for name in log[-1]["by_type"]:
        right.plot(minutes, [100 * entry["by_type"][name] for entry in log], lw=1, label=name.replace("_", " "))
    right.plot(minutes, [100 * entry["accuracy"] for entry in log], ".-", color="black", label="overall")
    right.set(xlabel="Minutes", title="Accuracy on scenes set aside (%)", ylim=(None, 100))
    right.legend(loc="lower right", frameon=False)
    for axes in (left, right):
        axes.grid(alpha=0.3)
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=90)
