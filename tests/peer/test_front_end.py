"""Runs TensorBoard's own page on our routes."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from rich_logs import sweep_logs
from servers import tbserve, tensorboard


class FrontEnd(unittest.TestCase):
    def test_each_dashboard_draws_our_data(self):
        # TensorBoard gets an empty logdir, so whatever is drawn has come from us.
        with tempfile.TemporaryDirectory() as empty, tensorboard(empty) as theirs, tbserve(sweep_logs()) as ours:
            subprocess.run(["node", Path(__file__).with_name("front_end.js"), ours.url, theirs.url], check=True)
