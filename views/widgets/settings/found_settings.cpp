#include "found_settings.h"

#include "controls.h"
#include "field_row.h"
#include "topics.h"

namespace qs {

FoundSettings::FoundSettings(Controller &controller) : m_controller(controller)
{
    setObjectName(QStringLiteral("foundSettings"));
    packed<QVBoxLayout>({}, this);
}

void FoundSettings::search(const QString &words)
{
    m_refreshers.clear();
    delete std::exchange(m_rows, nullptr);
    if (words.trimmed().isEmpty())
        return;
    m_rows = new QWidget;
    auto *column = new QVBoxLayout(m_rows);
    column->setContentsMargins(0, 8, 0, 8);
    column->setSpacing(10);
    QString lastHeading;
    const auto addIfFound = [&](const QString &heading, const FieldInfo &field) -> FieldRow * {
        if (!hasAllWords(
                QStringList{heading, field.label, field.help, QString::fromStdString(field.path)}
                    .join(u' '),
                words))
            return nullptr;
        if (std::exchange(lastHeading, heading) != heading)
            column->addWidget(plainLabel(heading.toUpper(), kSmallType, QPalette::PlaceholderText));
        auto *row = new FieldRow(field);
        column->addWidget(row);
        return row;
    };
    const QStringList sides{Tr::tr("Client: %1"), Tr::tr("Jobs: %1"), Tr::tr("Server: %1"),
                            QStringLiteral("%1")};
    std::vector<Topic> nearestFirst = topics();
    std::stable_partition(nearestFirst.begin(), nearestFirst.end(), [&](const Topic &topic) {
        return std::ranges::any_of(topic.fields, [&](const FieldInfo *field) {
            return hasAllWords(topic.title + u' ' + field->label, words);
        });
    });
    for (const Topic &topic : nearestFirst) {
        if (topic.side == Side::Server && m_controller.scenario().hidesServer)
            continue;
        for (const Field<Scenario> *field : topic.fields) {
            if (FieldRow *row =
                    addIfFound(sides[static_cast<int>(topic.side)].arg(topic.title), *field)) {
                row->setDefault(field->get(Scenario()));
                connect(row, &FieldRow::edited, this, [this, field](const FieldValue &value) {
                    m_controller.set(*field, value);
                });
                m_refreshers.emplace_back(
                    [this, row, field] { row->setValue(m_controller.value(*field)); });
            }
        }
    }
    for (const Field<JobGroup> &field : groupFields()) {
        if (FieldRow *row = addIfFound(Tr::tr("Jobs: the first group"), field)) {
            row->setObjectName(QLatin1String("jobs.") + row->objectName());
            row->setDefault(field.get(JobGroup()));
            connect(row, &FieldRow::edited, this,
                    [this, &field](const FieldValue &value) { m_controller.set(0, field, value); });
            m_refreshers.emplace_back([this, row, &field] {
                const JobGroups &jobs = m_controller.scenario().jobs;
                row->setValue(field.get(jobs.empty() ? JobGroup{.count = 0} : jobs.front()));
            });
        }
    }
    if (m_refreshers.empty())
        column->addWidget(
            plainLabel(Tr::tr("No setting has those words."), {13}, QPalette::PlaceholderText));
    layout()->addWidget(m_rows);
    refresh();
}

void FoundSettings::refresh()
{
    for (const std::function<void()> &refresher : m_refreshers)
        refresher();
}

} // namespace qs
