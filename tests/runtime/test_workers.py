"""Worker processes follow the caller's working folder and environment variables."""

import os
from functools import partial

import pytest

from neuro_sym_vqa.runtime.workers import run_in_parallel


@pytest.mark.slow
def test_workers_follow_the_callers_folder_and_settings(tmp_path, monkeypatch):
    calls = [os.getcwd, partial(os.getenv, "NSVQA_CACHE_MB")]
    for name, megabytes in (("first", "1"), ("second", "1"), ("second", "2"), ("second", None)):
        (tmp_path / name).mkdir(exist_ok=True)
        monkeypatch.chdir(tmp_path / name)
        monkeypatch.setenv("NSVQA_CACHE_MB", megabytes) if megabytes else monkeypatch.delenv("NSVQA_CACHE_MB")
        assert run_in_parallel(calls, 2) == [str(tmp_path / name), megabytes]
