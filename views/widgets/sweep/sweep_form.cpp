#include "sweep_form.h"

#include "controls.h"
#include "fields.h"
#include "flat_style.h"
#include "sweep_defaults.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QSpinBox>

namespace qs {

namespace {

struct AimChoice
{
    QString label;
    const char *figure;
    bool maximizes = false;
};

const std::vector<AimChoice> &aimChoices()
{
    static const std::vector<AimChoice> choices{
        {Tr::tr("Shortest run time"), "makespan_ms"},
        {Tr::tr("Lowest mean total time"), "latency_ms.mean"},
        {Tr::tr("Lowest p95 total time"), "latency_ms.p95"},
        {Tr::tr("Lowest bystander delay"), "bystander_ms.max"},
        {Tr::tr("Fewest attempts"), "attempts"},
        {Tr::tr("Most jobs ok"), "ok", true}};
    return choices;
}

bool isWorthVarying(const Setting &setting)
{
    return setting.path.find('.') != std::string::npos && !setting.field->range.isProse()
           && setting.field->range.type != FieldType::Curve
           && !sections::kMeasured.contains(setting.path);
}

/// On the two axes, until the user chooses others.
QStringList fieldsToVary(const Scenario &scenario)
{
    if (scenario.client.parts.isOn() && !scenario.program)
        return {fields::kPartSize->pathText(), fields::kPartsAtOnce->pathText()};
    return {fields::kLimit->pathText(), QString()};
}

void keepNarrow(QComboBox &box)
{
    box.setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box.setMinimumContentsLength(13);
    box.setMaxVisibleItems(20);
    ignoreWheel(&box);
}

} // namespace

SweepForm::SweepForm()
    : m_settings(settingsOf(1)), m_aim(new QComboBox), m_goals(new QLineEdit), m_runs(new QSpinBox)
{
    std::erase_if(m_settings, std::not_fn(isWorthVarying));
    buildAxis(m_axes[0], "vary", false);
    buildAxis(m_axes[1], "varyToo", true);

    m_aim->setObjectName(QStringLiteral("aim"));
    m_aim->setAccessibleName(Tr::tr("Aim"));
    m_aim->setToolTip(Tr::tr("What makes one point better than another. Total time runs from a "
                             "job's arrival to its end; 95% of jobs end within the p95."));
    for (const AimChoice &choice : aimChoices())
        m_aim->addItem(choice.label);
    keepNarrow(*m_aim);
    m_goals->setObjectName(QStringLiteral("goals"));
    m_goals->setAccessibleName(Tr::tr("Goals"));
    m_goals->setPlaceholderText(Tr::tr("Goals, such as p95 total time < 2 s"));
    m_goals->setToolTip(Tr::tr("Conditions that a point must meet, separated by commas"));
    m_runs->setAccessibleName(Tr::tr("Runs for each point"));
    m_runs->setToolTip(
        Tr::tr("Each point is the mean of this many runs, each with a different seed"));
    m_runs->setRange(1, 10'000);
    m_runs->setPrefix(Tr::tr("Runs: "));
    m_runs->setMinimumHeight(28);
    auto *go = new QPushButton(Tr::tr("Run the sweep"));
    go->setObjectName(QStringLiteral("runSweep"));
    go->setProperty(FlatStyle::kPrimary, true);

    connect(go, &QPushButton::clicked, this, &SweepForm::submitted);
    for (const QLineEdit *entry : {m_axes[0].values, m_axes[1].values, m_goals}) {
        connect(entry, &QLineEdit::returnPressed, this, &SweepForm::submitted);
        connect(entry, &QLineEdit::textEdited, this, &SweepForm::edited);
    }
    connect(m_aim, &QComboBox::currentIndexChanged, this, &SweepForm::edited);
    connect(m_runs, &QSpinBox::valueChanged, this, &SweepForm::edited);

    auto *varied = new QHBoxLayout;
    varied->addWidget(m_axes[0].values, 5);
    varied->addWidget(plainLabel(Tr::tr("and")));
    varied->addWidget(m_axes[1].field, 2);
    varied->addWidget(m_axes[1].values, 2);
    QWidget *addGoal = makeGoalMenu();
    auto *judged = new QHBoxLayout;
    judged->addWidget(m_goals, 1);
    for (QWidget *widget : std::initializer_list<QWidget *>{addGoal, m_runs, go})
        judged->addWidget(widget);
    auto *grid = new QGridLayout(this);
    grid->setContentsMargins(20, 10, 14, 10);
    grid->addWidget(plainLabel(Tr::tr("Vary")), 0, 0);
    grid->addWidget(m_axes[0].field, 0, 1);
    grid->addLayout(varied, 0, 2);
    grid->addWidget(plainLabel(Tr::tr("Aim")), 1, 0);
    grid->addWidget(m_aim, 1, 1);
    grid->addLayout(judged, 1, 2);
    grid->setColumnStretch(1, 1);
    grid->setColumnStretch(2, 3);
    const std::initializer_list<QWidget *> order{m_axes[0].field,
                                                 m_axes[0].values,
                                                 m_axes[1].field,
                                                 m_axes[1].values,
                                                 m_aim,
                                                 m_goals,
                                                 addGoal,
                                                 m_runs,
                                                 go};
    for (const auto *next = order.begin() + 1; next != order.end(); ++next)
        setTabOrder(*(next - 1), *next);
    setFocusProxy(m_axes[0].values);
}

void SweepForm::buildAxis(AxisControls &axis, const char *name, bool optional)
{
    axis = {new QComboBox, new QLineEdit(this)};
    axis.field->setObjectName(QLatin1String(name));
    axis.field->setAccessibleName(optional ? Tr::tr("Second field") : Tr::tr("Field to vary"));
    axis.values->setObjectName(QLatin1String(name) + QLatin1String("Values"));
    axis.values->setAccessibleName(Tr::tr("Values"));
    axis.values->setToolTip(
        Tr::tr("1..32, or 0..1:0.25 with a step, or a list such as 2, 4, null"));
    if (optional)
        axis.field->addItem(Tr::tr("nothing else"));
    for (const Setting &setting : m_settings) {
        const QString path = QString::fromStdString(setting.path);
        axis.field->addItem(fullLabelOf(setting), path);
        axis.field->setItemData(axis.field->count() - 1,
                                Tr::tr("%1 (%2)").arg(setting.field->help, path), Qt::ToolTipRole);
    }
    keepNarrow(*axis.field);
    axis.field->view()->setMinimumWidth(260);
    connect(axis.field, &QComboBox::currentIndexChanged, this, [this, &axis] {
        offerValues(axis);
        emit edited();
    });
}

QWidget *SweepForm::makeGoalMenu()
{
    auto *button = new GlyphButton(Glyph::Plus, Tr::tr("Add a goal"));
    button->setObjectName(QStringLiteral("addGoal"));
    auto *menu = new QMenu(button);
    for (const auto &[figure, bound] : {std::pair("failed", "<= 0"),
                                        {"statuses.429", "<= 0"},
                                        {"makespan_ms", "< 10 s"},
                                        {"latency_ms.p95", "< 2 s"},
                                        {"bystander_ms.max", "< 100 ms"},
                                        {"server_peak", "<= 8"}}) {
        const QString goal = requireFigure(figure).label + u' ' + QLatin1String(bound);
        menu->addAction(goal, this, [this, goal] {
            const QString before = m_goals->text().trimmed();
            m_goals->setText(before.isEmpty() ? goal : before + QLatin1String(", ") + goal);
            m_goals->setFocus();
            emit edited();
        });
    }
    connect(button, &QPushButton::clicked, menu,
            [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

void SweepForm::offerValues(AxisControls &axis)
{
    const auto setting = std::ranges::find(
        m_settings, axis.field->currentData().toString().toStdString(), &Setting::path);
    axis.offered = setting == m_settings.end() ? QString() : valuesToTry(*setting, m_scenario);
    if (axis.values->text() != axis.offered) {
        axis.values->setText(axis.offered);
        axis.values->setCursorPosition(0);
    }
    axis.values->setVisible(setting != m_settings.end());
    axis.field->setToolTip(axis.field->currentData(Qt::ToolTipRole).toString());
}

void SweepForm::suit(const Scenario &scenario)
{
    const Scenario before = std::exchange(m_scenario, scenario);
    const auto varied = [this] {
        return QStringList{m_axes[0].field->currentData().toString(),
                           m_axes[1].field->currentData().toString()};
    };
    if (varied() == fieldsToVary(before)) {
        for (std::size_t index = 0; index < m_axes.size(); ++index) {
            QComboBox &field = *m_axes[index].field;
            field.setCurrentIndex(std::max(
                0, field.findData(fieldsToVary(scenario).at(static_cast<qsizetype>(index)))));
        }
    }
    for (AxisControls &axis : m_axes) {
        if (axis.values->text() == axis.offered)
            offerValues(axis);
    }
    const QSignalBlocker quiet(m_runs);
    if (m_runs->value() == m_offeredRuns)
        m_runs->setValue(m_offeredRuns = seedsToTry(scenario));
}

std::vector<SweepAxis> SweepForm::axes() const
{
    std::vector<SweepAxis> parsed;
    for (const AxisControls &axis : m_axes) {
        const QString path = axis.field->currentData().toString();
        if (path.isEmpty())
            continue;
        if (axis.values->text().trimmed().isEmpty())
            throw InputError(Tr::tr("Type the values to try for “%1”, such as %2.")
                                 .arg(axis.field->currentText(), axis.offered));
        parsed.push_back(SweepAxis::parse(path + u'=' + axis.values->text()));
    }
    return parsed;
}

std::vector<Goal> SweepForm::goals() const
{
    std::vector<Goal> parsed;
    for (const QString &goal : m_goals->text().replace(u';', u',').split(u',')) {
        if (!goal.trimmed().isEmpty())
            parsed.push_back(Goal::parse(goal));
    }
    return parsed;
}

Aim SweepForm::aim() const
{
    const AimChoice &choice = aimChoices().at(m_aim->currentIndex());
    return {requireFigure(choice.figure), choice.maximizes};
}

int SweepForm::runs() const
{
    return m_runs->value();
}

QStringList SweepForm::entries() const
{
    QStringList texts{m_aim->currentText(), m_goals->text(), m_runs->text()};
    for (const AxisControls &axis : m_axes)
        texts << axis.field->currentText() << axis.values->text();
    return texts;
}

} // namespace qs
