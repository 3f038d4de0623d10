"""Run by pyfuzzylite's own Python: an engine and rows in, as JSON, and its outputs out."""

import json
import sys

import fuzzylite
import numpy as np

if __name__ == "__main__":
    text, rows = json.load(sys.stdin)
    engine = fuzzylite.FllImporter().from_string(text)
    errors = []
    if not engine.is_ready(errors):
        sys.exit("\n".join(errors))
    for variable, values in zip(engine.input_variables, np.array(rows).T, strict=True):
        variable.value = values
    engine.process()
    outputs = [np.broadcast_to(variable.value, len(rows)) for variable in engine.output_variables]
    json.dump(np.transpose(outputs).tolist(), sys.stdout)
