"""boardgame.io on its FlatFile store, for comparison."""

import json
import os
import subprocess
from pathlib import Path

# Every move of its game reaches all of the table's sockets.
SOCKETS_PER_TABLE = 9


def measure_peer(directory: Path, table_count: int) -> dict[str, float]:
    """`directory` holds its load harness, whose `run.sh STORE TABLES` prints the figures as JSON."""
    command = [directory.resolve() / "run.sh", "flatfile", str(table_count)]
    figures = json.loads(subprocess.check_output(command, env=os.environ | {"PHASES": "saturate"}))
    return {
        "peer_moves_per_second": figures["per_s"],
        "peer_deliveries_per_second": figures["per_s"] * SOCKETS_PER_TABLE,
        "peer_p99_ms": figures["p99"],
    }
