#include "client_code.h"

#include "doubts.h"
#include "fields.h"
#include "files.h"
#include "input_error.h"
#include "json.h"
#include "roster.h"
#include "strategies.h"

#include <map>

namespace qs {

namespace {

using namespace Qt::StringLiterals;

bool arrivesAtOnce(const Scenario &scenario)
{
    const auto isThereAtOnce = [](const JobGroup &group) {
        return group.bypass
               || (group.at == Time() && !group.thinkMs
                   && (group.count <= 1 || group.gapMs == Distribution()));
    };
    return scenario.jobCount() == static_cast<std::int64_t>(scenario.jobs.jobCount())
           && std::ranges::all_of(scenario.jobs, isThereAtOnce);
}

void checkExpressible(const Scenario &scenario)
{
    const auto refuse = [](bool applies, const std::string &path, const QString &when = {}) {
        if (applies)
            throw InputError(QString::fromStdString(path),
                             Tr::tr("this setting cannot be written as code%1").arg(when));
    };
    const ClientSettings &client = scenario.client;
    const bool inBatches = strategyOf(client).startsInBatches;
    refuse(!inBatches && client.strategy != StrategyId(), fields::kStrategy->path,
           Tr::tr("; \"window\" and \"batch\" can"));
    const Scenario defaults;
    for (const Field<Scenario> *field :
         {&*fields::kFault, &*fields::kStopOnError, &*fields::kQueueOrder, &*fields::kQueueMax,
          &*fields::kQueueTimeout, &*fields::kBudgetTokens, &*fields::kBreakerFailures,
          &*fields::kHedgeAfter, &*fields::kPartSize}) {
        refuse(field->get(scenario) != field->get(defaults), field->path);
    }
    refuse(scenario.clients > kMaxProgramClients, fields::kClients->path,
           Tr::tr(" above %1, since each would be a process").arg(kMaxProgramClients));
    const bool retries = client.retry.max > 0;
    refuse(client.rate.isOn() && inBatches, std::string(sections::kClientRate.path),
           Tr::tr(" together with batches"));
    refuse(inBatches && retries && !client.retry.holdSlot, fields::kRetries->path,
           Tr::tr(" together with batches, unless hold_slot is set"));
    refuse(inBatches && !arrivesAtOnce(scenario), fields::kStrategy->path,
           Tr::tr(" for jobs that arrive later"));
    const Roster roster(scenario);
    const bool hasBystanders = std::ranges::any_of(roster.groups(), &JobGroup::bypass);
    // A program's deadline would also count the wait for a connection.
    refuse(client.timeout != kNever && scenario.network.connections != kUnlimited
               && (hasBystanders || scenario.network.connections < client.limit),
           fields::kTimeout->path, Tr::tr(" while requests may wait for a connection"));
    for (const JobGroup &group : roster.groups()) {
        refuse(group.priority != roster.groups().front().priority,
               sections::kJobs.pathOf(fields::kGroupPriority->path));
        refuse(group.queueTimeout.has_value(),
               sections::kJobs.pathOf(fields::kGroupQueueTimeout->path));
        refuse(group.thinkMs && retries, sections::kJobs.pathOf(fields::kGroupThinkTime->path),
               Tr::tr(" together with retries"));
    }
    refuse(std::ranges::any_of(scenario.commands,
                               [](const Command &command) {
                                   return command.as<SetServer>() == nullptr
                                          && command.as<AddJobs>() == nullptr;
                               }),
           "commands");
}

QStringList featuresOf(const Scenario &scenario)
{
    const ClientSettings &client = scenario.client;
    const RetrySettings &retry = client.retry;
    const bool batches = strategyOf(client).startsInBatches;
    const bool retries = retry.max > 0;
    const bool later = !arrivesAtOnce(scenario);
    const bool limited = client.limit != kUnlimited;
    const bool delays = client.startDelay > Time();
    const bool keepsSlot = !retries || retry.holdSlot;
    const bool workers = limited && !batches && keepsSlot && !later;
    const bool inSlots = limited && !batches && !workers;
    const std::pair<const char *, bool> all[] = {
        {"batches", batches},
        {"workers", workers},
        {"slots", inSlots},
        {"limit", limited},
        {"job-slot", inSlots && keepsSlot},
        {"attempt-slot", inSlots && !keepsSlot},
        {"later", later},
        {"clock", client.rate.isOn() || (retries && retry.obeyRetryAfter)},
        {"probed", scenario.measured.requests > 0},
        {"all", !later && !batches && !workers},
        {"delay", delays},
        {"pause", batches && client.batchPause > Time()},
        {"rate", client.rate.isOn()},
        {"sliding", client.rate.algorithm == RateAlgorithm::Sliding},
        {"fixed", client.rate.algorithm == RateAlgorithm::Fixed},
        {"bucket", client.rate.algorithm == RateAlgorithm::Bucket},
        {"retries-first", client.rate.isOn() && retries && retry.holdSlot},
        {"also", retry.alsoOn.has_value()},
        {"timeout", client.timeout != kNever},
        {"retries", retries},
        {"retry-after", retry.obeyRetryAfter},
        {"cap", retry.cap != kNever},
        {"full", retry.jitter == Jitter::Full},
        {"equal", retry.jitter == Jitter::Equal},
        {"decorrelated", retry.jitter == Jitter::Decorrelated},
        {"random", retries && retry.jitter != Jitter::None},
        {"sleeps",
         delays || retries || client.rate.isOn() || (batches && client.batchPause > Time())}};
    QStringList features;
    for (const auto &[name, isOn] : all)
        features << (isOn ? QString() : u"!"_s) + QLatin1String(name);
    return features;
}

std::map<QString, double> numbersOf(const ClientSettings &client, Language language)
{
    const auto time = language == Language::Python ? toSeconds : toMs;
    return {{u"DELAY"_s, time(client.startDelay)},
            {u"PAUSE"_s, time(client.batchPause)},
            {u"COUNT"_s, client.rate.count},
            {u"PER"_s, time(client.rate.per)},
            {u"TIMEOUT"_s, time(client.timeout)},
            {u"RETRIES"_s, client.retry.max},
            {u"BASE"_s, time(client.retry.base)},
            {u"FACTOR"_s, client.retry.factor},
            {u"CAP"_s, time(client.retry.cap)},
            {u"LIMIT"_s, client.limit},
            {u"ALSO"_s, client.retry.alsoOn.value_or(0)}};
}

// The heading keeps a doubt off the first two lines, where Python would look for an encoding.
QString doubtsAsComments(const Scenario &scenario, Language language)
{
    QStringList lines = doubtsAbout(scenario);
    if (lines.isEmpty())
        return {};
    lines = QStringList{Tr::tr("The measurements behind these settings leave doubts."), {}} + lines;
    QString comments;
    for (const QString &line : lines)
        comments += QString((language == Language::Python ? u"# "_s : u"// "_s) + line).simplified()
                    + u'\n';
    return comments + u'\n';
}

} // namespace

// A line of a template is FEATURES|TEXT, and is kept if the client has all those features.
Program clientAsProgram(const Scenario &scenario, Language language)
{
    checkExpressible(scenario);
    Program program{language == Language::Python ? "client.py" : "client.js", {}};
    QFile file;
    openForReading(file, u":/templates/%1.txt"_s.arg(QString::fromStdString(program.name)));
    const QStringList features = featuresOf(scenario);
    QString source;
    while (!file.atEnd()) {
        const QString line = QString::fromUtf8(file.readLine());
        const auto isMet = [&](const QString &feature) { return features.contains(feature); };
        if (std::ranges::all_of(line.section(u'|', 0, 0).split(u' ', Qt::SkipEmptyParts), isMet))
            source += line.section(u'|', 1);
    }
    for (const auto &[name, value] : numbersOf(scenario.client, language))
        source.replace(u'@' + name + u'@', QString::fromStdString(dumpJson(jsonNumber(value))));
    program.source = QString(doubtsAsComments(scenario, language) + source).toStdString();
    return program;
}

} // namespace qs
