"""Calls `pay` from several threads: in opposite directions, for unrelated accounts, in a ring."""

import itertools
import threading
from typing import Any, NamedTuple


class Payment(NamedTuple):
    job: int
    giver: str
    taker: str

    def __str__(self) -> str:
        return f"job {self.job} ({self.giver} pays {self.taker})"


def pay_together(check: Any, payments: list[Payment]) -> None:
    pay = check.find("pay")
    errors: list[Exception] = []

    def work(payment: Payment) -> None:
        try:
            pay(*payment)
        except Exception as error:
            errors.append(error)
            raise

    threads = [threading.Thread(target=work, args=[payment]) for payment in payments]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]


def request_of(check: Any, payment: Payment) -> Any:
    requests = [sent for sent in check.requests if sent.job == payment.job]
    if not requests:
        check.fail("all_paid", f"`pay` returned, but {payment} was never sent. A thread that "
                               "cannot get a lock must wait for it, or try again")
    if len(requests) > 1 or requests[0].end is None:
        check.fail("all_paid", f"`pay` must send {payment} once, and wait for its answer")
    return requests[0]


def check_round(check: Any, payments: list[Payment]) -> None:
    pay_together(check, payments)
    requests = {payment: request_of(check, payment) for payment in payments}
    in_order = sorted(payments, key=lambda payment: float(requests[payment].start))
    for first, second in itertools.combinations(in_order, 2):
        shared = sorted({first.giver, first.taker} & {second.giver, second.taker})
        overlap = requests[second].start < requests[first].end
        if shared and overlap:
            check.fail("in_turn",
                       f"{first} and {second} were in flight together, though both use "
                       f"{shared[0]}'s account. Keep the locks of both accounts, from `locks`, "
                       "until the answer has come")
        if not shared and not overlap:
            check.fail("together",
                       f"{second} was sent only after {first} had its answer, though they share "
                       "no account. Let a payment wait only for its own two locks: not for a lock "
                       "that all share, and not in a sleep")


def caller(check: Any) -> None:
    jobs = itertools.count(1)
    for pairs in ([("Ann", "Bob"), ("Bob", "Ann")],
                  [("Ann", "Bob"), ("Di", "Cy")],
                  [("Ann", "Bob"), ("Bob", "Cy"), ("Cy", "Ann")],
                  [("Cy", "Di"), ("Di", "Cy")],
                  [("Bob", "Di"), ("Di", "Ann"), ("Ann", "Bob")]):
        check_round(check, [Payment(next(jobs), *pair) for pair in pairs])
