import json

import pandas as pd
import pytest


@pytest.fixture
def run(cli, workdir):
    """The JSON report of a forecast of the column y."""

    def forecast(columns, options="", frequency="MS"):
        frame = pd.DataFrame(columns)
        if "date" not in frame:
            frame.insert(0, "date", pd.date_range("2010-01-01", periods=len(frame), freq=frequency))
        frame.to_csv(workdir / "s.csv", index=False)
        return json.loads(cli(f"forecast {options} -t s.csv --target y --format json").out)

    return forecast
