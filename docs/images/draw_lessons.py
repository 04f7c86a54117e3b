"""Redraw the pictures of docs/lessons.md from the scripts in examples/."""

import runpy
from pathlib import Path

import matplotlib.pyplot as plt

HERE = Path(__file__).resolve().parent


def main():
    plt.switch_backend("agg")
    plt.show = lambda: None
    for script in sorted(HERE.parents[1].glob("examples/lesson_*.py")):
        runpy.run_path(str(script))
        for number in plt.get_fignums():
            name = HERE / f"{script.stem}_{number}.png"
            plt.figure(number).savefig(
                name, dpi=90, metadata={"Software": None}, pil_kwargs={"optimize": True}
            )
        plt.close("all")


if __name__ == "__main__":
    main()
