"""What is said beside an essay: its scores, how sure the machine is, its reasons, traits and flags."""

from textual.content import Content

from aes_offline.records import Assessment
from aes_offline.scale import Scale
from aes_offline.tui.desk import Desk
from aes_offline.tui.plain import lines, plain

_STATES = {
    "open": "No final score yet",
    "waiting": "Out with a rater",
    "disputed": "TO ADJUDICATE: your score settles it",
    "coded": "A code, and no score",
}


def machine_line(record: Assessment, scale: Scale) -> Content:
    if record.score is None or record.confidence is None:
        return plain(record.error or "The machine gives no score.", "$text-error")
    # On a fine scale an exact match is always rare, and says little.
    sure = (
        "fairly sure"
        if record.confidence >= 0.7
        else "somewhat sure"
        if record.confidence >= 0.5
        else "not sure"
    )
    odds = f"a rater gives the same about {max(1, round(10 * record.confidence))} times in 10"
    return plain(f"Machine: {scale.out_of(record.score)}", "bold") + plain(f", {sure}: {odds}")


def flag_lines(record: Assessment) -> list[Content]:
    return [
        plain(f"! ALERT: {flag.message}", "bold $text-error")
        if flag.kind == "alert"
        else plain(f"! {flag.message}", "$text-warning")
        for flag in record.flags
    ]


def machine_details(record: Assessment) -> list[Content | str]:
    traits = [f"{name}: {score}" for name, score in [*record.traits.items()][1:]]
    reasons = [f"\u2022 {reason}" for reason in record.reasons]
    parts: list[Content | str] = []
    for title, rows in (("Why the machine gave this score", reasons), ("The machine's traits", traits)):
        parts += [plain(title, "bold"), *rows, ""] if rows else []
    return parts


def headline(desk: Desk, key: str, record: Assessment | None, place: str) -> Content:
    roster, final = desk.roster, desk.roster.final(key)
    status = _STATES.get(final.state, "")
    if final.score is not None:
        how = "accepted" if final.by == "accepted" else "given"
        status = f"Final: {roster.scale.out_of(final.score)}, {how} by {', '.join(final.who)}"
    if final.state == "disputed":
        given = (str(r.code if r.score is None else r.score) for r in roster.reviews(key).values())
        status += f" ({', '.join(given)})"
    parts = [
        plain(desk.name(roster.entries[key]), "bold")
        + plain(f"  {place}  ")
        + plain(status * roster.shows_scores, "bold $text-success" if final.score is not None else "")
    ]
    if record and (desk.shows_machine(key) or record.error):
        parts.append(machine_line(record, roster.scale))
    flags = flag_lines(record) if record else []
    if older := roster.outdated(key):
        flags.append(
            plain(
                f"! {older[0].rater} gave {older[0].score} before the text or scale changed. Rate it again.",
                "$text-warning",
            )
        )
    return lines(*parts, *flags[:2], *[f"and {len(flags) - 2} more flags (i)"] * (len(flags) > 2))


def details(desk: Desk, key: str, record: Assessment | None) -> Content:
    parts = machine_details(record) if record and desk.shows_machine(key) else []
    if record and record.flags:
        parts += [plain("Flags", "bold"), *flag_lines(record), ""]
    for review in desk.roster.reviews(key).values():
        said = [
            *(
                []
                if review.score is None
                else [f"Score {review.score} ({'blind ' * review.blind}{review.kind})"]
            ),
            *(f"{name}: {score}" for name, score in review.traits.items()),
            *filter(None, [review.code, review.comment]),
        ]
        parts += (
            [plain(f"{review.rater}, {review.time[:16].replace('T', ' ')} UTC", "bold"), *said, ""]
            if said
            else []
        )
    if record and not desk.is_blind(key):
        parts += [plain("File", "bold"), record.id]
    return lines(*parts)
