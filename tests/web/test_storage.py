"""The project works with an old SQLite and a new Python, and its errors name their true cause."""

import re
import sqlite3
from contextlib import closing

import pytest

import neuro_sym_vqa as vqa
from neuro_sym_vqa.labelling.project import Project
from serving import Tab, in_process_client
from web.diner import write_diner

AFTER_3_34 = re.compile(r"\b(RETURNING|STRICT|MATERIALIZED|DROP COLUMN|(RIGHT|FULL) JOIN|DISTINCT FROM)\b|->", re.I)


def test_no_statement_needs_a_new_sqlite_and_the_timeout_goes_by_keyword(tmp_path, monkeypatch):
    def connect(file, **options):
        """Take only the file by position, as Python 3.15 does."""
        (connection := real_connect(file, **options)).set_trace_callback(statements.append)
        return connection

    statements, real_connect = [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", connect)
    with in_process_client(vqa.Dataset(write_diner(tmp_path / "diner")), tmp_path / "project") as client:
        tab = Tab(client, "a.png").do("delete", number=0).do("undo").do("redo").do("done")
    assert tab.view["revision"] == 4 and any("INSERT INTO statements" in sql for sql in statements)
    assert [sql for sql in statements if AFTER_3_34.search(re.sub("'[^']*'", "", sql))] == []


def test_a_statement_that_sqlite_cannot_read_does_not_blame_the_disk(tmp_path):
    with closing(Project(tmp_path)) as project, pytest.raises(vqa.NsvqaError) as error, project.transaction():
        project.rows("UPDATE pictures SET revision = 1 GIVING revision")
    assert f"SQLite {sqlite3.sqlite_version} refused" in str(error.value) and "space" not in str(error.value)


def test_a_locked_project_says_so(tmp_path):
    with closing(Project(tmp_path)) as first, closing(Project(tmp_path)) as second, first.transaction():
        second.rows("PRAGMA busy_timeout = 0")
        with pytest.raises(vqa.NsvqaError, match=r"locked\. Close the other program"):
            second.record_request("a token")
