"""Starts tbserve as `%tensorboard` does, through the real manager."""

import contextlib
import io
import os
import signal
import tempfile
import unittest
from unittest import mock

from servers import TBSERVE, wait_until
from tensorboard import manager, notebook


class Manager(unittest.TestCase):
    def test_it_is_started_reused_and_listed(self):
        folder = self.enterContext(tempfile.TemporaryDirectory(suffix="-été😀"))
        self.enterContext(contextlib.chdir(folder))
        self.enterContext(mock.patch.dict(os.environ, TENSORBOARD_BINARY=str(TBSERVE), TMPDIR=folder))
        self.enterContext(mock.patch.object(tempfile, "tempdir", folder))
        for arguments in (["--logdir", "runs"], ["serve", '--logdir=a "b"\\uABCD/損', "--path_prefix", "/tb"]):
            launched = manager.start(arguments)
            self.assertIsInstance(launched, manager.StartLaunched)
            try:
                self.assertEqual(manager.start(arguments), manager.StartReused(launched.info))
                with contextlib.redirect_stdout(io.StringIO()) as listed:
                    notebook.list()
                self.assertIn(f"port {launched.info.port}", listed.getvalue())
            finally:
                os.kill(launched.info.pid, signal.SIGTERM)
            wait_until(lambda: not manager.get_all(), seconds=10)
