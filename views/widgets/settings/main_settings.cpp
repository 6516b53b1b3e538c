#include "main_settings.h"

#include "controls.h"
#include "fields.h"
#include "scenario_edits.h"
#include "settings_folds.h"
#include "slider_row.h"
#include "strategies.h"

#include <QApplication>
#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QSpinBox>

namespace qs {
namespace {

// Of a list, which may be a million long, only the ends are shown.
QString scaledText(Distribution spread, double scale, Unit unit)
{
    if (spread.kind == Distribution::Kind::List)
        spread.list = std::vector{spread.list.least(), spread.list.most()};
    return formatDistribution(spread.scaledTo(scale), unit);
}

QHBoxLayout *addSection(QVBoxLayout &column, const QString &title)
{
    auto *row = new QHBoxLayout;
    row->addWidget(plainLabel(title.toUpper(), kSmallType, QPalette::PlaceholderText), 1);
    column.addLayout(row);
    return row;
}

SliderRow *addSlider(QVBoxLayout &column, const FieldInfo &field, std::vector<double> stops,
                     SliderRow::Describe describe)
{
    auto *row = new SliderRow(field.label, std::move(stops), std::move(describe));
    row->setObjectName(QLatin1String("slider.") + field.pathText());
    row->setToolTip(field.help);
    column.addWidget(row);
    return row;
}

} // namespace

MainSettings::MainSettings(Controller &controller) : m_controller(controller)
{
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    for (const auto &[side, build] : {std::pair(Side::Client, &MainSettings::buildClient),
                                      {Side::Jobs, &MainSettings::buildJobs},
                                      {Side::Server, &MainSettings::buildServer}}) {
        auto *common = new QVBoxLayout;
        common->setContentsMargins(0, 8, 0, 2);
        common->setSpacing(6);
        auto *section = new QVBoxLayout;
        section->setContentsMargins({});
        section->setSpacing(0);
        if (side == Side::Server) {
            column->addWidget(m_serverSection = new QWidget);
            m_serverSection->setLayout(section);
        } else {
            column->addLayout(section);
        }
        if (side != Side::Client)
            section->addWidget(divider(Qt::Horizontal));
        section->addLayout(common);
        (this->*build)(*common);
        section->addWidget(m_folds.emplace_back(new SettingsFolds(controller, side)));
        section->addWidget(m_gaps.emplace_back(new QWidget));
        m_gaps.back()->setFixedHeight(14);
        m_gaps.back()->hide();
    }
    m_size->setDefault(0);
    for (SliderRow *row : {m_clients, m_servers})
        row->setDefault(1);
    m_capacity->setDefault(kUnlimited);
    keepRoomWhenHidden(*m_unlimited);
}

void MainSettings::setShowsAll(bool all)
{
    if (std::exchange(m_showsAll, all) == all)
        return;
    for (QWidget *part :
         std::initializer_list<QWidget *>{m_unlimited, m_strategyRow, m_size, m_capacity})
        part->setVisible(all);
    for (SettingsFolds *folds : m_folds)
        folds->setVisible(all);
    for (QWidget *gap : m_gaps)
        gap->setVisible(!all);
    refresh();
}

void MainSettings::buildClient(QVBoxLayout &column)
{
    const Field<Scenario> &limitField = *fields::kLimit;
    m_unlimited = new QCheckBox(Tr::tr("No limit"));
    m_unlimited->setObjectName(QStringLiteral("unlimited"));
    m_unlimited->setFocusPolicy(Qt::TabFocus);
    addSection(column, Tr::tr("Client"))->addWidget(m_unlimited);
    connect(m_unlimited, &QCheckBox::clicked, this,
            [this](bool on) { setLimit(on ? kUnlimited : kUsualLimit); });

    m_limit = new QSpinBox;
    m_limit->setObjectName(QStringLiteral("limit"));
    m_limit->setAccessibleName(limitField.label);
    m_limit->setToolTip(limitField.help);
    m_limit->setRange(0, static_cast<int>(limitField.range.max));
    m_limit->setSpecialValueText(QStringLiteral("∞"));
    m_limit->setButtonSymbols(QSpinBox::NoButtons);
    m_limit->setFrame(false);
    m_limit->setKeyboardTracking(false);
    m_limit->setAlignment(Qt::AlignCenter);
    m_limit->setFixedWidth(58);
    ignoreWheel(m_limit);
    connect(m_limit, &QSpinBox::valueChanged, this,
            [this](int value) { setLimit(value == 0 ? kUnlimited : value); });

    auto *fewer = new GlyphButton(Glyph::Minus, Tr::tr("Lower the limit"));
    auto *more = new GlyphButton(Glyph::Plus, Tr::tr("Raise the limit"));
    fewer->setObjectName(QStringLiteral("lowerLimit"));
    more->setObjectName(QStringLiteral("raiseLimit"));
    connect(fewer, &QPushButton::clicked, this, [this] { m_controller.stepLimit(-1); });
    connect(more, &QPushButton::clicked, this, [this] { m_controller.stepLimit(1); });
    m_limitRow = new QWidget;
    auto *stepper = new QHBoxLayout(m_limitRow);
    stepper->setContentsMargins({});
    stepper->setSpacing(0);
    m_limitMark = changeMark();
    stepper->addWidget(plainLabel(limitField.label, kLabelType));
    stepper->addSpacing(4);
    stepper->addWidget(m_limitMark);
    stepper->addStretch();
    for (QWidget *widget : std::initializer_list<QWidget *>{fewer, m_limit, more})
        stepper->addWidget(widget);
    column.addWidget(m_limitRow);

    const Field<Scenario> &strategy = *fields::kStrategy;
    m_strategy = new QComboBox;
    m_strategy->setObjectName(QStringLiteral("strategy"));
    m_strategy->setAccessibleName(strategy.label);
    m_strategy->setToolTip(strategy.help);
    ignoreWheel(m_strategy);
    for (const Choice &choice : strategy.range.choices)
        m_strategy->addItem(choice.label);
    connect(m_strategy, &QComboBox::activated, this, [this, &strategy](int index) {
        if (index >= std::ssize(strategy.range.choices))
            return;
        if (m_controller.showsProgram())
            m_controller.useBuiltInClient();
        m_controller.set(strategy, strategy.range.choices[index].name);
    });
    m_strategyRow = new QWidget;
    auto *row = new QHBoxLayout(m_strategyRow);
    row->setContentsMargins({});
    m_strategyMark = changeMark();
    row->addWidget(plainLabel(strategy.label, {}, QPalette::PlaceholderText));
    row->addWidget(m_strategyMark);
    row->addStretch(1);
    row->addWidget(m_strategy, 5);
    column.addWidget(m_strategyRow);
    m_clients = addFleetSlider(column, fields::kClients,
                               {1, 2, 3, 4, 6, 10, 20, 40, 60, 120, 200, 500, 1e3, 1e4});
}

SliderRow *MainSettings::addFleetSlider(QVBoxLayout &column, FieldHandle<Scenario, int> field,
                                        std::vector<double> stops)
{
    SliderRow *row = addSlider(column, *field, std::move(stops),
                               [](double count) { return formatValue(count, Unit::None); });
    connect(row, &SliderRow::chosen, this,
            [this, field](double count) { m_controller.set(field, static_cast<int>(count)); });
    return row;
}

void MainSettings::buildJobs(QVBoxLayout &column)
{
    m_whichGroup = plainLabel({}, kSmallType, QPalette::PlaceholderText);
    m_whichGroup->setToolTip(Tr::tr("Each group is under More"));
    addSection(column, Tr::tr("Jobs"))->addWidget(m_whichGroup);
    m_count =
        addSlider(column, *fields::kGroupCount,
                  {1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 50, 100, 200, 500, 1e3, 1e4, 1e5, 1e6},
                  [](double count) { return formatValue(count, Unit::None); });
    connect(m_count, &SliderRow::chosen, this, [this](double count) {
        m_controller.set(0, fields::kGroupCount, static_cast<int>(count));
    });

    m_size =
        addSlider(column, *fields::kGroupSize,
                  {0, 1e3, 1e4, 1e5, 5e5, 1e6, 2e6, 5e6, 1e7, 2e7, 5e7, 1e8}, [this](double bytes) {
                      return bytes == 0 ? Tr::tr("empty requests")
                             : m_allSizes.applies()
                                 ? m_allSizes.describe(bytes)
                                 : scaledText(firstGroup().sizeBytes, bytes, Unit::Bytes);
                  });
    connect(m_size, &SliderRow::chosen, this, [this](double bytes) {
        if (m_allSizes.applies())
            m_allSizes.scaleTo(bytes, this);
        else
            m_controller.set(0, fields::kGroupSize, firstGroup().sizeBytes.scaledTo(bytes));
    });
}

void MainSettings::buildServer(QVBoxLayout &column)
{
    addSection(column, Tr::tr("Server"));
    m_servers =
        addFleetSlider(column, fields::kServers, {1, 2, 3, 4, 5, 6, 8, 10, 20, 50, 100, 200, 1e3});
    m_delay = addSlider(column, *fields::kServerDelay,
                        {0, 20, 50, 100, 200, 300, 500, 700, 1e3, 1500, 2e3, 3e3, 4e3, 5e3, 7e3,
                         1e4, 15e3, 2e4, 3e4},
                        [this](double ms) {
                            return m_allDelays.applies() ? m_allDelays.describe(ms)
                                                         : scaledText(delay(), ms, Unit::Ms);
                        });
    connect(m_delay, &SliderRow::chosen, this, [this](double ms) {
        // The server's own delay would change nothing for jobs that bring theirs.
        if (m_allDelays.applies())
            m_allDelays.scaleTo(ms, this);
        else if (firstGroup().serviceMs)
            m_controller.set(0, fields::kGroupDelay, std::optional(delay().scaledTo(ms)));
        else
            m_controller.set(fields::kServerDelay, delay().scaledTo(ms));
    });

    std::vector<double> chances;
    for (int percent = 0; percent <= 100; percent += 5)
        chances.push_back(percent / 100.0);
    m_errors = addSlider(column, *fields::kErrorRate, chances,
                         [](double chance) { return formatValue(chance, Unit::Chance); });
    connect(m_errors, &SliderRow::chosen, this,
            [this](double chance) { m_controller.set(fields::kErrorRate, chance); });

    m_capacity = addSlider(column, *fields::kCapacity,
                           {1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 30, 50, 100, kUnlimited},
                           [](double count) { return formatLimit(static_cast<int>(count)); });
    connect(m_capacity, &SliderRow::chosen, this,
            [this](double count) { m_controller.set(fields::kCapacity, static_cast<int>(count)); });
}

bool MainSettings::shows(const FieldInfo &field)
{
    return setsExactly(field) || field.path == fields::kServerDelay->path
           || field.path == fields::kErrorRate->path || field.path == fields::kCapacity->path;
}

bool MainSettings::setsExactly(const FieldInfo &field)
{
    return field.path == fields::kLimit->path || field.path == fields::kStrategy->path;
}

int MainSettings::limit() const
{
    return m_controller.value(fields::kLimit);
}

void MainSettings::setLimit(int limit)
{
    m_controller.set(fields::kLimit, limit);
}

const JobGroup &MainSettings::firstGroup() const
{
    static const JobGroup none{.count = 0};
    return m_controller.scenario().jobs.empty() ? none : m_controller.scenario().jobs.front();
}

Distribution MainSettings::delay() const
{
    return firstGroup().serviceMs.value_or(m_controller.value(fields::kServerDelay));
}

void MainSettings::refresh()
{
    const ClientSettings &client = m_controller.scenario().client;
    for (SettingsFolds *folds : m_folds)
        folds->refresh();
    m_serverSection->setVisible(!m_controller.scenario().hidesServer);
    // The marks help to find what is set among many controls, and would only puzzle among four.
    m_limitMark->setVisible(m_showsAll && limit() != kUnlimited);
    for (const auto &[row, usual] : {std::pair(m_count, 1.0), {m_delay, 0.0}, {m_errors, 0.0}})
        row->setDefault(m_showsAll ? std::optional(usual) : std::nullopt);
    m_strategyMark->setVisible(client.strategy != StrategyId());
    m_unlimited->setChecked(limit() == kUnlimited);
    m_unlimited->setEnabled(!strategyOf(client).needsLimit);
    const QSignalBlocker quiet(m_limit);
    if (const int shown = limit() == kUnlimited ? 0 : limit(); shown != m_limit->value())
        m_limit->setValue(shown);
    m_limit->setFont(themeFont(m_limit->value() < 1000 ? 24 : 14, QFont::DemiBold));
    const auto builtIn = static_cast<int>(strategies().size());
    if (!m_controller.showsProgram())
        m_strategy->removeItem(builtIn);
    else if (m_strategy->count() == builtIn)
        m_strategy->addItem(Tr::tr("Your program"));
    m_strategy->setCurrentIndex(m_controller.showsProgram() ? builtIn
                                                            : static_cast<int>(client.strategy));

    // One that is being dragged stays, even at 1.
    const bool showsFleet =
        m_controller.scenario().isFleet()
        || (m_clients->isVisible() && QApplication::mouseButtons() != Qt::NoButton);
    m_clients->setVisible(showsFleet);
    m_servers->setVisible(showsFleet);
    m_clients->setValue(m_controller.scenario().clients);
    m_servers->setValue(m_controller.scenario().servers);

    const std::int64_t groups = std::ssize(m_controller.scenario().jobs);
    // The count of one group among thousands would read as that of all.
    const bool isWhole = groups > 1 && m_allSizes.applies();
    m_count->setVisible(!isWhole);
    m_whichGroup->setText(
        isWhole      ? Tr::tr("all %1").arg(formatCount(m_controller.scenario().jobCount(Time())))
        : groups > 1 ? Tr::tr("first of %1 groups").arg(formatCount(groups))
                     : QString());
    m_count->setValue(firstGroup().count);
    m_size->setValue(m_allSizes.applies() ? m_allSizes.greatest() : firstGroup().sizeBytes.scale());
    m_delay->setValue(m_allDelays.applies() ? m_allDelays.greatest() : delay().scale());
    m_errors->setValue(m_controller.value(fields::kErrorRate));
    m_capacity->setValue(m_controller.value(fields::kCapacity));
}

} // namespace qs
