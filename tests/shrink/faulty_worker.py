"""Stands before a real worker, and acts out the faults that LLVM's passes have been known for."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

TRIAL, MEASURE = 2, 6
fault = os.environ["FAULT"]
marker = Path(os.environ["FAULT_MARKER"])
real = subprocess.Popen(
    os.environ["REAL_WORKER"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
)
trials = 0
for line in sys.stdin:
    task = json.loads(line)["task"]
    trials += task == TRIAL
    if trials == 40 and fault in ("crash", "hang") and not marker.exists():
        marker.touch()
        if fault == "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        time.sleep(1000)
    print(line, end="", file=real.stdin, flush=True)
    reply = json.loads(real.stdout.readline())
    if fault == "unsteady" and task == MEASURE:
        reply["fingerprint"] = random.getrandbits(60)
    if fault == "liar" and task == TRIAL:
        reply["size"] = max(1, 2000 - reply["size"])
    print(json.dumps(reply), flush=True)
