"""Times Chronos-2 on the sets of series given on standard input. Runs in Chronos-2's own environment."""

import json
import sys
import time

import torch
from chronos import Chronos2Pipeline

QUANTILES = [0.025, 0.1, 0.5, 0.9, 0.975]
BATCH = 32

torch.set_num_threads(1)
pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


def seconds_each(series, horizon):
    inputs = [torch.tensor(values) for values in sorted(series, key=len)]  # so that a batch needs little padding
    start = time.process_time()
    pipeline.predict_quantiles(inputs, prediction_length=horizon, quantile_levels=QUANTILES, batch_size=BATCH)
    return (time.process_time() - start) / len(series)


sets = json.load(sys.stdin)
seconds_each(sets[0]["series"][:2], sets[0]["horizon"])  # to warm it up
print(json.dumps([seconds_each(**work) for work in sets]))
