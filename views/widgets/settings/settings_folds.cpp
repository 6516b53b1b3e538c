#include "settings_folds.h"

#include "controls.h"
#include "each_server_fold.h"
#include "field_row.h"
#include "fold.h"
#include "main_settings.h"
#include "strategies.h"

#include <QBoxLayout>
#include <QSpinBox>

namespace qs {
namespace {

const Scenario &defaultScenario()
{
    static const Scenario defaults;
    return defaults;
}

/// The first field under the topic that is set, and that the panel does not show higher up.
const Field<Scenario> *firstChanged(const Controller &controller, const Topic &topic)
{
    const auto found = std::ranges::find_if(topic.fields, [&](const Field<Scenario> *field) {
        return !field->range.isProse() && !MainSettings::shows(*field)
               && controller.value(*field) != field->get(defaultScenario());
    });
    return found == topic.fields.end() ? nullptr : *found;
}

QString describeSetting(const Controller &controller, const Field<Scenario> &field)
{
    const FieldValue value = controller.value(field);
    if (field.range.type == FieldType::Flag)
        return std::get<bool>(value) ? field.label.toLower() : Tr::tr("changed");
    const QString shown = field.range.display(value);
    return field.range.type == FieldType::Choice
               ? shown.toLower()
               : Tr::tr("%1: %2").arg(field.label.toLower(), shown);
}

bool applies(const Controller &controller, const Topic &topic)
{
    const Scenario &scenario = controller.scenario();
    return !(controller.showsProgram() && sections::kClient.contains(topic.paths.front()))
           && (topic.onlyFor == nullptr || topic.onlyFor == &strategyOf(scenario.client))
           && (!topic.onlyIfMeasured || scenario.measured != Measured());
}

} // namespace

SettingsFolds::SettingsFolds(Controller &controller, Side side)
    : m_controller(controller), m_side(side)
{
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    if (side == Side::Run) {
        addFolds(*column);
        return;
    }
    m_more = new Fold(Tr::tr("More"), [this](QVBoxLayout &rows) {
        if (m_side == Side::Jobs)
            addGroupRows(rows);
        else
            rows.setSpacing(0);
        rows.setContentsMargins(m_side == Side::Jobs ? 0 : 8, 0, 0, 0);
        addFolds(rows);
        refresh();
    });
    m_more->setHeadingName(side == Side::Client ? Tr::tr("More settings of the client")
                           : side == Side::Jobs ? Tr::tr("More settings of the jobs")
                                                : Tr::tr("More settings of the server"));
    column->addWidget(m_more);
}

void SettingsFolds::addFolds(QVBoxLayout &column)
{
    for (const Topic &topic : topics()) {
        if (topic.side != m_side)
            continue;
        auto *fold = new Fold(topic.title,
                              [this, &topic](QVBoxLayout &rows) { addScenarioRows(rows, topic); });
        m_folds.emplace_back(&topic, fold);
        column.addWidget(fold);
    }
    if (m_side == Side::Server) {
        m_eachServer = new EachServerFold(m_controller);
        column.addWidget(m_eachServer);
    }
}

void SettingsFolds::addScenarioRows(QVBoxLayout &rows, const Topic &topic)
{
    for (const Field<Scenario> *field : topic.fields) {
        if (MainSettings::setsExactly(*field))
            continue;
        auto *row = new FieldRow(*field);
        row->setDefault(field->get(defaultScenario()));
        connect(row, &FieldRow::edited, this,
                [this, field](const FieldValue &value) { m_controller.set(*field, value); });
        rows.addWidget(row);
        m_rows.emplace_back(field, row);
    }
    refresh();
}

void SettingsFolds::addGroupRows(QVBoxLayout &rows)
{
    m_group = new QSpinBox;
    m_group->setPrefix(Tr::tr("Group "));
    m_group->setAccessibleName(Tr::tr("Group of jobs"));
    m_group->setMinimumHeight(30);
    ignoreWheel(m_group);
    auto *add = new GlyphButton(Glyph::Plus, Tr::tr("Add a group"));
    auto *remove = new GlyphButton(Glyph::Minus, Tr::tr("Remove this group"));
    auto *chooser = new QHBoxLayout;
    chooser->setSpacing(6);
    chooser->addWidget(m_group, 1);
    chooser->addWidget(remove);
    chooser->addWidget(add);
    rows.addLayout(chooser);

    connect(m_group, &QSpinBox::valueChanged, this, &SettingsFolds::refresh);
    connect(add, &QPushButton::clicked, this, [this] {
        if (m_controller.editJobs(Tr::tr("adding a group"),
                                  [](JobGroups &jobs) { jobs.append({}); }))
            m_group->setValue(m_group->maximum());
    });
    connect(remove, &QPushButton::clicked, this, [this] {
        if (group() < m_controller.scenario().jobs.size())
            m_controller.editJobs(Tr::tr("removing a group"),
                                  [this](JobGroups &jobs) { jobs.erase(group()); });
    });
    for (const Field<JobGroup> &field : groupFields()) {
        auto *row = new FieldRow(field);
        row->setObjectName(QLatin1String("jobs.") + row->objectName());
        row->setDefault(field.get(JobGroup()));
        connect(row, &FieldRow::edited, this, [this, &field](const FieldValue &value) {
            m_controller.set(group(), field, value);
        });
        rows.addWidget(row);
        m_groupRows.emplace_back(&field, row);
    }
    refresh();
}

std::size_t SettingsFolds::group() const
{
    return m_group->value() - 1;
}

void SettingsFolds::refresh()
{
    const Scenario &scenario = m_controller.scenario();
    for (const auto &[topic, fold] : m_folds) {
        const Field<Scenario> *changed = firstChanged(m_controller, *topic);
        fold->setVisible(applies(m_controller, *topic));
        fold->setSummary(changed != nullptr ? describeSetting(m_controller, *changed)
                                            : topic->untouched,
                         changed != nullptr);
    }
    if (m_more != nullptr) {
        QStringList changed;
        if (m_side == Side::Jobs && scenario.jobs.size() > 1)
            changed << Tr::tr("%1 groups").arg(formatCount(std::ssize(scenario.jobs)));
        for (const Topic &topic : topics()) {
            if (topic.side == m_side && applies(m_controller, topic)
                && firstChanged(m_controller, topic) != nullptr)
                changed << topic.title.toLower();
        }
        const QString examples = m_side == Side::Client ? Tr::tr("retries, timeout, rate…")
                                 : m_side == Side::Jobs ? Tr::tr("arrivals, groups…")
                                                        : Tr::tr("cores, line, rate…");
        m_more->setSummary(changed.isEmpty() ? examples : changed.join(Tr::tr(", ")),
                           !changed.isEmpty());
    }
    if (m_eachServer != nullptr)
        m_eachServer->refresh();
    for (const auto &[field, row] : m_rows)
        row->setValue(m_controller.value(*field));

    if (m_group == nullptr)
        return;
    const QSignalBlocker quiet(m_group);
    m_group->setRange(1, std::max(1, static_cast<int>(scenario.jobs.size())));
    m_group->setSuffix(Tr::tr(" of %1").arg(scenario.jobs.size()));
    const JobGroup none{.count = 0};
    for (const auto &[field, row] : m_groupRows)
        row->setValue(field->get(scenario.jobs.empty() ? none : scenario.jobs[group()]));
}

} // namespace qs
