#include "names.h"

#include "format.h"
#include "tr.h"

namespace qs {

QString titleOf(const Scenario &scenario)
{
    return scenario.name.empty() ? Tr::tr("Untitled scenario")
                                 : printable(QString::fromStdString(scenario.name).left(200));
}

QString jobLabel(const Roster &roster, JobId job)
{
    constexpr qsizetype kMaxLabelLength = 200;
    return printable(QString::fromStdString(roster.label(job)).left(kMaxLabelLength));
}

QString requestName(const Roster &roster, JobId job)
{
    return roster.label(job) == roster.groupOf(job).name ? jobLabel(roster, job)
                                                         : QStringLiteral("/%1").arg(number(job));
}

QString clientName(std::uint32_t index)
{
    return Tr::tr("client %1").arg(index + 1);
}

QString serverName(std::uint32_t index)
{
    return Tr::tr("server %1").arg(index + 1);
}

QString statusName(Status status)
{
    switch (status) {
    case Status::None:
        return Tr::tr("in flight");
    case Status::Timeout:
        return Tr::tr("timeout");
    case Status::Dropped:
        return Tr::tr("dropped");
    case Status::Cancelled:
        return Tr::tr("cancelled");
    case Status::QueueFull:
        return Tr::tr("queue full");
    case Status::QueueTimeout:
        return Tr::tr("queue timeout");
    case Status::PoolStopped:
        return Tr::tr("pool stopped");
    case Status::Unreadable:
        return Tr::tr("unreadable");
    case Status::FileMissing:
        return Tr::tr("file missing");
    case Status::FileChanged:
        return Tr::tr("file changed");
    case Status::UnknownHost:
        return Tr::tr("unknown host");
    case Status::Refused:
        return Tr::tr("refused");
    case Status::ProxyFailed:
        return Tr::tr("proxy failed");
    case Status::BadCertificate:
        return Tr::tr("bad certificate");
    case Status::TlsFailed:
        return Tr::tr("TLS failed");
    case Status::Stalled:
        return Tr::tr("stalled");
    case Status::BadRedirect:
        return Tr::tr("bad redirect");
    case Status::AnsweredEarly:
        return Tr::tr("answered early");
    case Status::NetworkFailed:
        return Tr::tr("network failed");
    case Status::Unconfirmed:
        return Tr::tr("unconfirmed");
    case Status::BreakerOpen:
        return Tr::tr("breaker open");
    case Status::NotStored:
        return Tr::tr("not stored");
    case Status::ClosedEarly:
        return Tr::tr("closed early");
    case Status::ErrorInSuccess:
        return Tr::tr("error in a 200");
    case Status::WrongProtocol:
        return Tr::tr("wrong protocol");
    default:
        return QString::number(code(status));
    }
}

QString outcomeText(Phase phase)
{
    switch (phase) {
    case Phase::Ok:
        return Tr::tr("ok");
    case Phase::Failed:
        return Tr::tr("failed");
    case Phase::Rejected:
        return Tr::tr("rejected");
    case Phase::Cancelled:
        return Tr::tr("cancelled");
    default:
        return Tr::tr("unfinished");
    }
}

QString jobStatusText(const Ledger &ledger, const JobRow &job, std::uint32_t client)
{
    if (job.phase == Phase::Queued && ledger.gate(client) == Gate::Program)
        return Tr::tr("waits for the program");
    if (job.phase == Phase::Queued && ledger.gate(client) == Gate::Held)
        return Tr::tr("waits for the queue to resume");
    const bool lacksToken = job.phase == Phase::Queued && ledger.gate(client) == Gate::Rate;
    switch (lacksToken ? Phase::AwaitingRate : job.phase) {
    case Phase::Pending:
        return Tr::tr("has not arrived");
    case Phase::Delayed:
        return Tr::tr("waits out the start delay");
    case Phase::Queued:
        return Tr::tr("waits for a slot");
    case Phase::AwaitingConnection:
        return Tr::tr("waits for a connection");
    case Phase::Sending:
        return Tr::tr("sends its body");
    case Phase::AwaitingReply:
        return Tr::tr("waits for the reply");
    case Phase::BackingOff:
    case Phase::BackingOffInSlot:
        return Tr::tr("backs off");
    case Phase::AwaitingRate:
        return Tr::tr("waits for the rate limit");
    case Phase::InParts:
        return Tr::tr("sends its parts");
    default:
        return statusName(job.status);
    }
}

QString doingName(Doing doing, Status status)
{
    switch (doing) {
    case Doing::StartDelay:
        return Tr::tr("start delay");
    case Doing::WaitsForSlot:
        return Tr::tr("no slot");
    case Doing::WaitsForResume:
        return Tr::tr("held");
    case Doing::WaitsForRate:
        return Tr::tr("no token");
    case Doing::WaitsForBatch:
        return Tr::tr("next batch");
    case Doing::WaitsForProgram:
        return Tr::tr("not requested");
    case Doing::WaitsForObject:
        return Tr::tr("no object");
    case Doing::WaitsForConnection:
        return Tr::tr("no connection");
    case Doing::BacksOff:
        return Tr::tr("backoff");
    case Doing::WaitsInServerQueue:
        return Tr::tr("server queue");
    case Doing::Sends:
        return Tr::tr("sending");
    case Doing::InjectedFault:
        return Tr::tr("injected");
    case Doing::IdleSlot:
        return Tr::tr("idle slot");
    default:
        return status == Status::None ? statusName(status)
                                      : outcomeText(isSuccess(status) ? Phase::Ok : Phase::Failed);
    }
}

QString poolStateName(PoolState state)
{
    return QStringList{Tr::tr("starting"), Tr::tr("started"), Tr::tr("stopping"), Tr::tr("stopped")}
        .at(static_cast<int>(state));
}

QString objectStateName(ObjectState state)
{
    return QStringList{Tr::tr("creating"), Tr::tr("idle"),       Tr::tr("validating"),
                       Tr::tr("borrowed"), Tr::tr("destroying"), Tr::tr("destroyed")}
        .at(static_cast<int>(state));
}

QString describePoolEvent(const Event &event)
{
    if (const auto change = event.as<PoolChanged>())
        return Tr::tr("pool %1").arg(poolStateName(change->state));
    const auto move = event.get<ObjectMoved>();
    if (move.state == ObjectState::Borrowed)
        return Tr::tr("#%1 lent to job %2").arg(move.object).arg(number(move.borrower));

    const QStringList causes{objectStateName(move.state),
                             Tr::tr("created"),
                             Tr::tr("creation failed"),
                             Tr::tr("is valid"),
                             Tr::tr("is invalid"),
                             Tr::tr("returned"),
                             Tr::tr("dropped after an error"),
                             Tr::tr("idle too long"),
                             Tr::tr("cleared"),
                             Tr::tr("no longer needed")};
    return Tr::tr("#%1 %2").arg(move.object).arg(causes.value(static_cast<int>(move.cause)));
}

} // namespace qs
