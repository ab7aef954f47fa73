"""A ball's flight through air, for throw.toml. It reads a candidate and prints its outputs."""

import json
import math
import sys

SPEED = {"tennis": 32.0, "cricket": 27.0}  # Metres a second.
DRAG = {"tennis": 0.02, "cricket": 0.007}  # Per metre.
STEP = 0.002

throw = json.load(sys.stdin)
angle, ball = math.radians(throw["angle"]), throw["ball"]
x, y, peak = 0.0, 2.0, 2.0
vx, vy = SPEED[ball] * math.cos(angle), SPEED[ball] * math.sin(angle)
while y > 0:
    braking = DRAG[ball] * math.hypot(vx, vy)
    vx -= braking * vx * STEP
    vy -= (braking * vy + 9.81) * STEP
    x, y = x + vx * STEP, y + vy * STEP
    peak = max(peak, y)
print(json.dumps({"distance": x - y * vx / vy, "peak": peak}))
