from typing import Any

from django.core.management.base import CommandError

from league.commands import Command as BaseCommand
from league.commands import show_spinner
from moontable.doctor import proxy, services, storage

CHECKS = {
    "data_directory": storage.check_data_directory,
    "database": storage.check_database,
    "redis": storage.check_redis,
    "site_url": proxy.check_site_urls,
    "zhipu": services.check_zhipu,
    "heic": services.check_heic,
    "models": services.check_models,
}


class Command(BaseCommand):
    help = "Check the data directory, the database, Redis, the proxy and each configured service, and say what to fix."
    needs_database = False  # An unusable database is a finding.

    def run(self, **options: Any) -> None:
        findings = []
        for name, check in CHECKS.items():
            with show_spinner(f"Checking {name}"):
                findings += [{"name": name, **finding._asdict()} for finding in check()]
        failed_names = dict.fromkeys(finding["name"] for finding in findings if finding["status"] == "failed")
        self.report({"ok": not failed_names, "checks": findings}, as_json=options["json"])
        if failed_names:
            raise CommandError(f"These checks failed: {', '.join(failed_names)}.")

    def describe(self, result: dict[str, Any]) -> str:
        lines = []
        for finding in result["checks"]:
            lines.append("{status:<8} {name:<15} {detail}".format_map(finding))
            if finding["fix"]:
                lines.append(f"{'':<24} Fix: {finding['fix']}")
        return "\n".join(lines)
