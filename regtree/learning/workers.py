"""Trees that do not depend on each other can grow side by side, in processes of their own."""

import os
import signal
from collections.abc import Callable, Sequence

from ..errors import RegtreeError
from .cart.growth import GrowingNode, Watcher

WORTH_A_PROCESS = 150_000
"""Trees on so many cells in all take about half a second, which repays the start of a process."""


def processes(n_jobs: int | None, cells: int) -> int:
    """Return how many processes to use. -1 asks for every core, -2 for all but one, and so on."""
    if n_jobs is None or (n_jobs < 0 and cells < WORTH_A_PROCESS):
        return 1
    return n_jobs if n_jobs > 0 else max((os.process_cpu_count() or 1) + 1 + n_jobs, 1)


def side_by_side[Task, Result](
    work: Callable[[Task, Watcher | None], Result],
    tasks: Sequence[Task],
    jobs: int,
    watcher: Watcher | None,
) -> list[Result]:
    """Return the result of each task, from so many processes.

    This process is one of them. It takes its turn of the tasks, and the watcher sees those.
    """
    jobs = min(jobs, len(tasks))
    if jobs <= 1:
        return [work(task, watcher) for task in tasks]

    # This takes longer to import than a small tree takes to grow.
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    check_can_be_sent(work)
    with ProcessPoolExecutor(jobs - 1, initializer=follow_parent) as pool:
        try:
            given = {k: pool.submit(work, task, None) for k, task in enumerate(tasks) if k % jobs}
            last = given[max(given)]

            def watch(node: GrowingNode) -> None:
                if last.done():
                    last.result()  # raises at once if a process has died
                if watcher:
                    watcher(node)

            own = {k: work(task, watch) for k, task in enumerate(tasks) if k not in given}
            return [own[k] if k in own else given[k].result() for k in range(len(tasks))]
        except BrokenExecutor:
            raise RegtreeError(
                "A process that was growing trees has died. If memory ran out, use n_jobs=1 "
                '(--jobs 1). A script must fit under `if __name__ == "__main__":`, and a leaf '
                "model's class must be one that it can import."
            ) from None
        except BaseException:
            pool.kill_workers()  # or it would wait for the trees that have been begun
            raise


def check_can_be_sent(work: object) -> None:
    """Refuse work that cannot go to another process."""
    from pickle import PicklingError, dumps

    try:
        dumps(work)
    except (PicklingError, AttributeError, TypeError) as error:
        raise RegtreeError(
            f"n_jobs needs a leaf model that can be pickled, and this cannot: {error}. "
            "Define its class at the top level of a module, or use n_jobs=1."
        ) from None


def follow_parent() -> None:
    """Make a worker leave Ctrl-C to its parent, and end once that is gone."""
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        parent = parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
