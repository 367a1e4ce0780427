"""Installs and measures the programs in `peers/`, and remembers their figures, since some take minutes."""

import dataclasses
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import Cost, measure

PROGRAMS = Path(__file__).resolve().parent / "peers"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "croupier-peers"
PACKAGES = {
    "storm": ["stormpy==2.0.0", "numpy==2.4.6", "scipy==1.17.1"],
    "paynt": ["paynt==0.5.0"],
    "icepool": ["icepool==2.1.3"],
}
"""For each environment. PAYNT brings a Storm of its own."""


@dataclass(frozen=True)
class Peer:
    name: str
    program: str
    arguments: str
    answer: str
    """All that it must print."""
    environment: str = "storm"

    def cost(self, runs: int, reuse: bool) -> Cost:
        saved = CACHE / "figures" / f"{self.program} {self.arguments}.json".replace(" ", "-")
        if reuse and saved.exists():
            return Cost(**json.loads(saved.read_text()))
        program = PROGRAMS / self.program
        command = [compiled(program)] if program.suffix == ".c" else [python(self.environment), program]
        cost = measure([*map(str, command), *self.arguments.split()], self.answer, runs, one_thread())
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps(dataclasses.asdict(cost)))
        return cost


def compiled(source: Path) -> Path:
    program = CACHE / "compiled" / source.stem
    program.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def python(environment: str) -> Path:
    """An interpreter that has the peers' packages, which are installed on first use."""
    home = CACHE / environment
    if not (home / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "--quiet", *PACKAGES[environment]], check=True)
        (home / "ready").touch()
    return home / "bin" / "python"


def one_thread() -> dict[str, str]:
    """This environment, but OpenBLAS picks its own best kernels and runs them on one thread."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    return kept | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
