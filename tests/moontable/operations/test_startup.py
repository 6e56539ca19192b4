"""Start-up loads little, and a new database equals a migrated one."""

import re
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing

import pytest
from django.apps import apps
from django.core.management import get_commands
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from league import database_setup
from moontable.cli import HELP
from moontable.lazy_imports import PROJECT_PACKAGES
from tests.server_process import build_process_environment

HEAVY_MODULES = {"numpy", "PIL", "rest_framework.compat", "twisted", "mcp", "rich", "requests", "moontable.urls"}


def run_command(data_directory, *arguments):
    """Return the names of the modules that the command imported."""
    script = "import sys, moontable.cli; moontable.cli.main(); print(*sys.modules)"
    environment = build_process_environment(MOONTABLE_DATA=str(data_directory), DATABASE_URL="")
    command = [sys.executable, "-W", "error", "-c", script, *arguments]
    output = subprocess.check_output(command, env=environment, stderr=subprocess.PIPE, text=True)
    return set(output.splitlines()[-1].split())


def test_token_imports_no_heavy_module_and_no_migration(tmp_path):
    modules = run_command(tmp_path, "token", "new agent", "--operator")
    assert modules & HEAVY_MODULES == set()
    assert [name for name in modules if ".migrations.0" in name] == []


def test_token_on_current_schema_omits_apps_and_still_rejects_their_reserved_names(tmp_path):
    run_command(tmp_path, "token", "first")
    assert run_command(tmp_path, "token", "second", "--operator").isdisjoint({"django_tasks_db", "media.models"})
    for name in ("Master", "教科书"):
        with pytest.raises(subprocess.CalledProcessError) as failure:
            run_command(tmp_path, "token", name)
        assert "reserved" in failure.value.stderr


def test_help_lists_every_user_command_without_loading_django(tmp_path):
    own_commands = {name for name, app in get_commands().items() if app.partition(".")[0] in PROJECT_PACKAGES}
    assert set(re.findall(r"^  (\w+)", HELP, re.MULTILINE)) == own_commands - {"migrate", "translations"}
    assert "django" not in run_command(tmp_path, "--help")


def test_migration_file_list_matches_djangos_loader():
    assert database_setup._list_migration_files() == set(MigrationLoader(None).disk_migrations)


def describe_schema():
    """Leave out the order of columns and the names that Django generates, which depend on the history of a table."""
    declared_names = {
        each.name for model in apps.get_models() for each in (*model._meta.indexes, *model._meta.constraints)
    }
    schema = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            columns = connection.introspection.get_table_description(cursor, table)
            if table == "auth_group_permissions":  # Django's model has a 32-bit id, and its migration a 64-bit one.
                columns = [column for column in columns if column.name != "id"]
            constraints = connection.introspection.get_constraints(cursor, table)
            for details in constraints.values():
                if details["primary_key"]:  # SQLite's introspection lists them in the table's order.
                    details["columns"] = sorted(details["columns"])
            schema[table] = (
                {(column.name, column.type_code, column.null_ok, column.default) for column in columns},
                Counter(
                    (name if name in declared_names else "", str(sorted(details.items())))
                    for name, details in constraints.items()
                ),
            )
    return schema


def test_created_schema_equals_migrated_schema(transactional_db):
    migrated_schema, migrations = describe_schema(), set(MigrationRecorder(connection).applied_migrations())
    with connection.schema_editor() as editor:
        for table in migrated_schema:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    database_setup.prepare_database()
    assert describe_schema() == migrated_schema
    assert set(MigrationRecorder(connection).applied_migrations()) == migrations


@pytest.mark.slow
def test_created_database_has_the_rows_that_the_migrations_insert(tmp_path):
    def read_rows(data_directory, *arguments):
        run_command(data_directory, *arguments)
        with closing(sqlite3.connect(data_directory / "moontable.sqlite3")) as database:
            tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
            row_counts = {name: database.execute(f"SELECT count(*) FROM {name}").fetchone() for (name,) in list(tables)}
            leagues = database.execute("SELECT id, slug, name, is_private, rates_instant FROM leagues_league")
            return row_counts, list(leagues)

    script = "from league.database_setup import prepare_database; prepare_database()"
    assert read_rows(tmp_path / "created", "shell", "-c", script) == read_rows(tmp_path / "migrated", "migrate")
