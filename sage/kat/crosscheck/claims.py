"""Which operations a program claims, and which of those claims a run has not shown."""

from collections.abc import Collection, Iterator

from isokat.kat.crosscheck.plan import Plan
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.tally import Ledger


def unknown_layers(session: Session, plan: Plan, tally: Ledger) -> list[str]:
    """Return the lower layers that nobody named, and whose every case was refused."""
    protocol = session.rules.protocol
    if protocol is None or session.ops is not None:
        return []
    return [
        op
        for op, progress in tally.progress.items()
        if op not in (*protocol, *plan.named_ops) and progress.reply_kinds <= {"error", "refused"}
    ]


def unshown(session: Session, plan: Plan, tally: Ledger, sent: Collection[str]) -> Iterator[str]:
    """Yield a sentence for each claim that the run has not shown.

    `sent` holds those cases of `--case` that were sent, or waived.
    """
    for message in session.unknown_ops:
        yield f"its hello lists an {message}"
    for case in plan.cases or ():
        if case not in sent:
            yield f"the case {case} was not sent: it is unknown, or outside this run"
    for op in (operation.name for operation in session.rules.table.operations):
        is_named, progress = op in plan.named_ops, tally.progress.get(op)
        if progress is None:
            if is_named:
                why = "this run has no case of it" if session.offers(op) else session.why_lacking
                yield f"{op} was not sent, since {why}"
            continue
        is_listed = session.ops is not None or plan.cases is not None
        if not (is_named or is_listed or progress.answered_rightly or tally.has_policy(op)):
            continue
        if first := progress.first_unanswered:
            example = f"case {first.name} ({first.group}: {first.comment})"
            yield f"{op} gave unsupported for {progress.unanswered} of its cases, first {example}"
        elif (progress.valid_sent or is_named) and not tally.confirmed[op]:
            yield f"{op} answered no valid input rightly"
    if not tally.confirmed:
        yield "no valid input was answered"
