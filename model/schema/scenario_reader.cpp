#include "scenario_reader.h"

#include "encoded_json.h"
#include "field_json.h"
#include "file_format.h"
#include "files.h"
#include "presets.h"

#include <QDir>

#include <map>

namespace qs {
namespace {

/// Walks the nested objects of a file along a table of fields.
template <typename Owner>
class SectionReader
{
public:
    using Take = std::function<void(const Field<Owner> &, FieldValue)>;

    /// `others` are keys of the outermost object that the caller reads itself.
    explicit SectionReader(const FieldTable<Owner> &table, std::vector<std::string> others = {})
        : m_table(table)
    {
        m_keys[""] = std::move(others);
        for (const Field<Owner> &field : table) {
            std::string section;
            for (const QString &part : QString::fromStdString(field.path).split(u'.')) {
                std::vector<std::string> &keys = m_keys[section];
                if (std::ranges::find(keys, part.toStdString()) == keys.end())
                    keys.push_back(part.toStdString());
                section += part.toStdString() + '.';
            }
        }
    }

    void read(const Json &json, const QString &place, const Take &take,
              const std::string &section = {}) const
    {
        checkKeys(json, place, m_keys.at(section));
        for (auto member = json.begin(); member != json.end(); ++member) {
            const std::string path = section + member.key();
            const QString inner = childPlace(place, member.key());
            if (const Field<Owner> *field = findField(m_table, path)) {
                if (!member->is_array() || field->range.listMeans.isEmpty())
                    take(*field, within(inner, [&] { return readValue(*member, field->range); }));
            } else if (m_keys.contains(path + '.')) {
                readSection(*member, inner, take, path);
            }
        }
    }

    Owner read(const Json &json, const QString &place) const
    {
        Owner owner;
        read(json, place,
             [&](const Field<Owner> &field, const FieldValue &value) { field.set(owner, value); });
        return owner;
    }

private:
    // A section is given whole: what it leaves out takes its default, and null turns it off.
    void readSection(const Json &json, const QString &place, const Take &take,
                     const std::string &path) const
    {
        for (const Field<Owner> &field : m_table) {
            if (field.section() == path)
                take(field, field.get(Owner()));
        }
        if (json.is_null())
            return;
        read(json, place, take, path + '.');
        for (const Field<Owner> &field : m_table) {
            if (field.range.required && field.section() == path)
                requiredMember(json, place, field.path.substr(path.size() + 1));
        }
    }

    const FieldTable<Owner> &m_table;
    std::map<std::string, std::vector<std::string>> m_keys; ///< By section, with its last dot.
};

JobGroup readGroup(const Json &json, const QString &place)
{
    static const SectionReader reader(groupFields());
    return reader.read(json, place);
}

FieldValue readMember(const Json &json, const QString &place, const std::string &key,
                      const FieldRange &range)
{
    const Json &member = requiredMember(json, place, key);
    return within(childPlace(place, key), [&] { return readValue(member, range); });
}

ServerChange readServerChange(const Json &json, const QString &place)
{
    static const SectionReader reader(serverFields());
    ServerChange change;
    reader.read(json, place, [&](const Field<ServerSettings> &field, const FieldValue &value) {
        addToChange(change, field, value);
    });
    return change;
}

const VerbInfo &readVerb(const Json &json, const QString &place)
{
    static const FieldRange names = [] {
        FieldRange range{FieldType::Choice};
        for (const VerbInfo &verb : verbs())
            range.choices.push_back({verb.name, {}});
        return range;
    }();
    checkKeys(json, place, {"at_ms", "do", "limit", "job", "jobs", "server", "index"});
    const auto name = std::get<std::string>(readMember(json, place, "do", names));
    return *std::ranges::find(verbs(), name, &VerbInfo::name);
}

Command readCommand(const Json &json, const QString &place)
{
    const VerbInfo &verb = readVerb(json, place);
    std::vector<std::string> keys{"at_ms", "do"};
    if (!verb.argument.empty())
        keys.push_back(verb.argument);
    if (verb.argument == "server")
        keys.emplace_back("index");
    checkKeys(json, place, keys);

    Command command{fromMs(std::get<double>(readMember(json, place, "at_ms", momentRange()))),
                    verb.blank};
    const QString inner = childPlace(place, verb.argument);
    if (auto *set = std::get_if<SetLimit>(&command.action)) {
        const FieldValue limit = readMember(json, place, "limit", limitRange());
        if (const auto *count = std::get_if<double>(&limit))
            set->limit = static_cast<int>(*count);
    } else if (verb.argument == "job") {
        const double job = std::get<double>(readMember(json, place, "job", jobIdRange()));
        command.setJob(jobAt(static_cast<std::size_t>(job) - 1));
    } else if (auto *added = std::get_if<AddJobs>(&command.action)) {
        added->group = readGroup(requiredMember(json, place, "jobs"), inner);
    } else if (auto *server = std::get_if<SetServer>(&command.action)) {
        server->change = readServerChange(requiredMember(json, place, "server"), inner);
        if (!json.value("index", Json()).is_null()) {
            server->change.only = static_cast<std::uint32_t>(
                std::get<double>(readMember(json, place, "index", serverIndexRange())) - 1);
        }
    }
    return command;
}

void readList(const Json &json, const QString &place, std::size_t most,
              const std::function<void(const Json &, const QString &)> &read)
{
    if (!json.is_array()) {
        throw InputError(
            place, Tr::tr("%1 is not allowed; it must be a list, in [ ]").arg(quoteJson(json)));
    }
    if (json.size() > most) {
        throw InputError(place, Tr::tr("has more entries than the limit of %1")
                                    .arg(formatCount(static_cast<std::int64_t>(most))));
    }
    for (std::size_t index = 0; index < json.size(); ++index)
        read(json[index], place + u'.' + QString::number(index));
}

void readServerList(const Json &json, const QString &outer, Scenario &scenario)
{
    const auto list = json.find("servers");
    if (list == json.end() || !list->is_array())
        return;
    const QString place = childPlace(outer, "servers");
    if (list->empty())
        throw InputError(place, Tr::tr("needs at least one server; {} is one like \"server\""));
    scenario.serverDifferences.clear();
    readList(*list, place, kMaxServers, [&](const Json &item, const QString &inner) {
        scenario.serverDifferences.push_back(item.is_null() ? ServerChange()
                                                            : readServerChange(item, inner));
    });
    scenario.setServerCount(static_cast<int>(list->size()));
}

void readCommandsAndCheck(const Json &json, Scenario &scenario)
{
    if (const auto commands = json.find("commands"); commands != json.end()) {
        scenario.commands.clear();
        if (!commands->is_null()) {
            readList(*commands, QStringLiteral("commands"), kMaxCommands,
                     [&](const Json &item, const QString &place) {
                         scenario.commands.push_back(readCommand(item, place));
                     });
        }
    }
    checkScenario(scenario);
    std::ranges::stable_sort(scenario.commands, {}, &Command::at);
}

// A part that the variant names is given whole. The others are those of `first`.
void readProgram(const Json &json, const QString &outer, Scenario &scenario)
{
    const auto member = json.find("program");
    if (member == json.end())
        return;
    scenario.program.reset();
    if (member->is_null())
        return;
    const QString place = childPlace(outer, "program");
    checkKeys(*member, place, {"name", "source"});
    const auto text = [&](const char *key) {
        const Json &value = requiredMember(*member, place, key);
        if (!value.is_string()
            || std::ssize(value.get_ref<const std::string &>()) > kMaxProgramBytes)
            throw InputError(childPlace(place, key),
                             Tr::tr("must be text of at most %1 MiB").arg(kMaxProgramBytes >> 20));
        return value.get<std::string>();
    };
    Program program{text("name"), text("source")};
    if (!program.hasKnownEnding()
        || program.name.find_first_of(std::string("/\n\0", 3)) != std::string::npos) {
        throw InputError(
            childPlace(place, "name"),
            Tr::tr("must be the name of a file that ends in .js, .mjs, .cjs, .ts, .mts or .py"));
    }
    scenario.program = std::move(program);
}

Scenario readVariant(const Json &json, const QString &place, Scenario first)
{
    static const SectionReader reader(scenarioFields(), {"commands", "program"});
    checkKeys(json, place,
              {"client", "program", "network", "server", "servers", "balancer", "commands"});
    const Scenario named = reader.read(json, place);
    if (json.contains("client"))
        first.client = named.client;
    if (json.contains("network"))
        first.network = named.network;
    if (json.contains("server"))
        first.server = named.server;
    if (json.contains("balancer"))
        first.balancer = named.balancer;
    if (json.contains("servers")) {
        first.serverDifferences.clear();
        first.servers = named.servers;
    }
    readServerList(json, place, first);
    readProgram(json, place, first);
    within(place, [&] { readCommandsAndCheck(json, first); });
    return first;
}

Variants readPlainVariants(const Json &json, bool hidesServer)
{
    static const SectionReader reader(
        scenarioFields(), {"version", "jobs", "commands", "variants", "program", "$schema"});
    checkVersion(json, kScenarioVersion);
    Scenario first = reader.read(json, {});
    first.hidesServer = hidesServer;
    JobGroups::Builder groups;
    readList(requiredMember(json, {}, "jobs"), QStringLiteral("jobs"), kMaxJobs,
             [&](const Json &item, const QString &place) { groups.add(readGroup(item, place)); });
    first.jobs = groups.finish();
    readServerList(json, {}, first);
    readProgram(json, {}, first);
    readCommandsAndCheck(json, first);

    Variants variants;
    variants.push_back(std::move(first));
    if (const auto others = json.find("variants"); others != json.end() && !others->is_null()) {
        readList(*others, QStringLiteral("variants"), kMaxVariants - 1,
                 [&](const Json &item, const QString &place) {
                     variants.push_back(readVariant(item, place, variants.front()));
                 });
    }
    return variants;
}

} // namespace

void checkVersion(const Json &json, int known)
{
    const auto version = json.find("version");
    if (version == json.end() || *version == known)
        return;
    const bool newer = version->is_number() && *version > known;
    throw InputError(QStringLiteral("version"),
                     (newer ? Tr::tr("%1 is from a newer Queuescope; this one reads version %2")
                            : Tr::tr("%1 is not allowed; it must be %2"))
                         .arg(quoteJson(*version), QString::number(known)));
}

Variants readVariants(const Json &json)
{
    if (!json.contains(kHiddenServerKey))
        return readPlainVariants(json, false);
    Json plain = json;
    decodeMembers(plain, kHiddenServerKey);
    return readPlainVariants(plain, true);
}

Scenario readScenario(const Json &json)
{
    return std::move(readVariants(json).front());
}

Json loadScenarioJson(const QString &source)
{
    if (isRecording(source)) {
        throw InputError(
            Tr::tr("is a recording, not a scenario. Replay it with \"queuescope FILE\", "
                   "or draw it with \"queuescope render FILE\"."));
    }
    const bool isFile = source == u'-' || (QFileInfo::exists(source) && !QFileInfo(source).isDir());
    const bool isName =
        !source.contains(u'.') && !QDir::fromNativeSeparators(source).contains(u'/');
    QFile file;
    openForReading(file, !isFile && isName ? presetPath(source) : source);
    const std::string text = readText(file, kMaxScenarioBytes);
    if (text.find_first_not_of(" \t\r\n") == std::string::npos)
        throw InputError(Tr::tr(R"(is empty; the smallest scenario is {"jobs": []})"));
    return parseJson(text);
}

Variants loadVariants(const QString &source, const QStringList &overrides, JobsField jobs)
{
    const QString place = source == u'-' ? Tr::tr("standard input") : source;
    Json json = within(place, [&] { return loadScenarioJson(source); });
    if (jobs == JobsField::Optional && json.is_object())
        json.emplace("jobs", Json::array());
    for (const QString &assignment : overrides)
        within(QLatin1String("--set ") + assignment, [&] { applyOverride(json, assignment); });
    return within(place, [&] { return readVariants(json); });
}

Scenario loadScenario(const QString &source, const QStringList &overrides)
{
    return std::move(loadVariants(source, overrides).front());
}

} // namespace qs
