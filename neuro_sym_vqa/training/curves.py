"""A run's learning curves, as TensorBoard events and as the picture `curves.png`."""

import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from matplotlib.figure import Figure
from torch.utils.tensorboard import SummaryWriter

from neuro_sym_vqa.backends.devices import rank
from neuro_sym_vqa.storage.atomic_files import atomic_file
from neuro_sym_vqa.storage.files import escape_file_name
from neuro_sym_vqa.training.runs import Run


@contextmanager
def _defer_interrupt() -> Iterator[None]:
    """Hold back Ctrl-C until the block ends.

    Drawing runs many weakref callbacks, and Python drops an interrupt that arrives during one.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received: list[int] = []
    previous_handler = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous_handler)
        if received:
            signal.raise_signal(signal.SIGINT)


class Curves:
    """A context manager that writes a run's curves into its folder. Only rank 0 writes anything."""

    def __init__(self, run: Run) -> None:
        self.run = run
        events = str(run.folder / "events")
        can_write = rank() == 0 and escape_file_name(events) == events  # TensorBoard takes only paths in UTF-8
        self.writer = SummaryWriter(events, purge_step=run.state.step + 1) if can_write else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.writer:
            self.writer.close()

    @_defer_interrupt()
    def update(self) -> None:
        """Send the log's latest entry to TensorBoard, and redraw the picture."""
        if self.writer:
            entry = self.run.state.log[-1]
            scalars = {"loss": entry["loss"], "accuracy/overall": entry["accuracy"]}
            scalars |= {f"accuracy/{name}": accuracy for name, accuracy in entry["by_type"].items()}
            for tag, value in scalars.items():
                self.writer.add_scalar(tag, value, entry["step"])
            self.writer.flush()
        if rank() == 0:
            draw_curves(self.run.state.log, self.run.folder / "curves.png")


def draw_curves(log: Sequence[Mapping[str, Any]], path: Path) -> None:
    """Plot the training loss and the validation accuracy against time, and save the figure to `path`."""
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    loss_axes, accuracy_axes = figure.subplots(1, 2)
    minutes = [entry["seconds"] / 60 for entry in log]
    loss_axes.plot(minutes, [entry["loss"] for entry in log], ".-", color="black")
    loss_axes.set(xlabel="Minutes", title="Training loss", ylim=(0, None))
    for name in log[-1]["by_type"]:
        percentages = [100 * entry["by_type"][name] for entry in log]
        accuracy_axes.plot(minutes, percentages, lw=1, label=name.replace("_", " "))
    accuracy_axes.plot(minutes, [100 * entry["accuracy"] for entry in log], ".-", color="black", label="overall")
    accuracy_axes.set(xlabel="Minutes", title="Accuracy on scenes set aside (%)", ylim=(None, 100))
    accuracy_axes.legend(loc="lower right", frameon=False)
    for axes in (loss_axes, accuracy_axes):
        axes.grid(alpha=0.3)
    with atomic_file(path) as scratch:
        figure.savefig(scratch, dpi=90)
