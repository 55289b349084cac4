"""`phasetrack doctor`: checks the rig, and says how to fix what it finds."""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from kiosk.errors import KioskError
from kiosk.setup.doctor.bundle import write_bundle
from kiosk.setup.doctor.checks import run_checks
from kiosk.setup.doctor.finding import Finding


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--camera", metavar="C", help="as for `run` (default: the one in the settings)")
    parser.add_argument("--led", metavar="PORT", help="as for `run` (default: the one in the settings)")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each check")
    parser.add_argument("--bundle", metavar="ZIP", type=Path, help="also write a support bundle, without secrets")


def run(args: argparse.Namespace) -> int:
    if args.bundle and args.bundle.suffix.lower() != ".zip":
        raise KioskError(f"{args.bundle}: the bundle is a zip file, so give a name that ends in .zip")
    findings = []
    for finding in run_checks(args.camera, args.led):
        findings.append(finding)
        print(json.dumps(asdict(finding), ensure_ascii=False) if args.json else _as_text(finding), flush=True)
    if not args.json:
        problems, warnings = (sum(each.status == status for each in findings) for status in ("problem", "warning"))
        print(f"\nProblems: {problems}. Warnings: {warnings}.")
    if args.bundle:
        write_bundle(args.bundle, findings)
        print(f"Wrote {args.bundle}.", file=sys.stderr if args.json else sys.stdout)
    return 0


def _as_text(finding: Finding) -> str:
    status = finding.status.upper() if finding.status == "problem" else finding.status
    line = f"{status:8} {finding.check:12} {finding.found}"
    return f"{line}\n{'':21} -> {finding.fix}" if finding.fix else line
