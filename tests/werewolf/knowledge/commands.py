import json
from io import StringIO

from django.core.management import call_command


def run_command(*arguments):
    """Run a management command in this process with --json, and return its parsed output."""
    stdout = StringIO()
    call_command(*map(str, arguments), "--json", stdout=stdout)
    return json.loads(stdout.getvalue())
