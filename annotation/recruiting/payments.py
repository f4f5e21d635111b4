"""What each judge is owed. It has participants' ids, so it is not among the tables for viewers."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from annotation.models import Campaign
from annotation.quality.measuring import QUALITY
from ground.errors import InputError
from ground.tables import Column, Row, Table
from ground.tables.writers import format_named
from ground.web.inputs import refuse_unknown

PAYMENTS = "payments"
RATES = {
    "per_completion": "For each completion",
    "per_screen": "For each screen rated",
    "per_hour": "For each active hour",
}
LARGEST_RATE = 10**9
HOUR_MS = 3_600_000
COLUMNS = (
    Column("participant", "Participant"),
    Column("amount", "Amount", 2),
    Column("judge", "Judge"),
    Column("rated", "Rated"),
    Column("skipped", "Skipped"),
    Column("active_minutes", "Active minutes", 1),
    Column("completed", "Completed"),
    Column("control_test", "Control test"),
    Column("excluded", "Excluded"),
)
NOTES = (
    "This table has participants' ids. Do not publish it.",
    "Work includes controls and repeats. Active time leaves out long pauses and rating sheets.",
    "An excluded judge's amount is worked out like any other's.",
)


def payment_table(campaign: Campaign, options: Mapping[str, str]) -> Table:
    refuse_unknown(options, RATES)
    rates = {name: _rate(name, options[name]) for name in RATES if options.get(name)}
    quality = {row["id"]: row for row in QUALITY.get(campaign)}
    rows: list[Row] = []
    for judge in campaign.judges.filter(user=None).order_by("id"):
        if not (work := quality.get(judge.id)):
            continue  # They joined a moment ago.
        # The one division comes last, so that an exact half of a hundredth is rounded up.
        earned = {
            "per_completion": bool(judge.completed_at) * HOUR_MS,
            "per_screen": work["rated"] * HOUR_MS,
            "per_hour": round((work["active_minutes"] or 0) * 60_000),
        }
        amount = sum((rate * earned[name] for name, rate in rates.items()), Decimal()) / HOUR_MS
        own = {
            "participant": judge.participant,
            "amount": float(amount.quantize(Decimal("0.01"), ROUND_HALF_UP)) if rates else None,
            "completed": bool(judge.completed_at),
        }
        rows.append({column.key: (work | own)[column.key] for column in COLUMNS})
    return Table(PAYMENTS, "Payments", COLUMNS, rows, NOTES)


def payments_file(campaign: Campaign, format_name: str, options: Mapping[str, str]) -> HttpResponse:
    format = format_named(format_name)
    name = f"campaign-{campaign.id}-{PAYMENTS}.{format.extension}"
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "no-store",
    }
    content = b"".join(format.write(payment_table(campaign, options)))
    return HttpResponse(content, format.content_type, headers=headers)


def _rate(name: str, typed: str) -> Decimal:
    try:
        if 0 <= (rate := Decimal(typed)) <= LARGEST_RATE:
            return rate
    except InvalidOperation:
        pass
    raise InputError(f"The rate {name} must be an amount such as 0.05, and “{typed}” is not.")
