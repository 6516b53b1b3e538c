#include "side_panel.h"

#include "commands_fold.h"
#include "controls.h"
#include "found_settings.h"
#include "main_settings.h"
#include "settings_folds.h"

#include <QBoxLayout>
#include <QLineEdit>

namespace qs {

namespace {

constexpr int kSidePanelWidth = 280;
constexpr int kSidePanelInset = 18;

QWidget *makeQueueButtons(const RunActions &actions)
{
    auto *holder = new QWidget;
    auto *buttons = new QGridLayout(holder);
    buttons->setContentsMargins({});
    buttons->setSpacing(6);
    buttons->addWidget(actionButton(actions.clearPool), 0, 0);
    buttons->addWidget(actionButton(actions.stopPool), 0, 1);
    buttons->addWidget(actionButton(actions.startPool), 0, 1);
    buttons->addWidget(actionButton(actions.addJobs), 1, 0);
    buttons->addWidget(actionButton(actions.newSeed), 1, 1);
    buttons->addWidget(actionButton(actions.hold), 2, 0);
    buttons->addWidget(actionButton(actions.cancelAll), 2, 1);
    buttons->setColumnStretch(0, 1);
    buttons->setColumnStretch(1, 1);
    return holder;
}

QLineEdit *makeSettingsSearch()
{
    auto *search = new QLineEdit;
    search->setObjectName(QStringLiteral("findSetting"));
    search->setPlaceholderText(Tr::tr("Find a setting"));
    search->setAccessibleName(search->placeholderText());
    search->setClearButtonEnabled(true);
    return search;
}

} // namespace

SidePanel::SidePanel(Controller &controller, const Navigator &navigator, const RunActions &actions,
                     QAction *allControls)
    : m_allControls(actionButton(allControls))
{
    setFixedWidth(kSidePanelWidth);
    QWidget *settings = makeSettings(controller, navigator);
    settings->setFixedWidth(kSidePanelWidth - 10); // The same with and without a scroll bar.
    settings->layout()->setContentsMargins(kSidePanelInset, 8, kSidePanelInset - 10, 0);

    QWidget *queueButtons = makeQueueButtons(actions);
    QWidget *foot = packed<QVBoxLayout>({queueButtons, m_allControls});
    foot->layout()->setContentsMargins(kSidePanelInset, 8, kSidePanelInset, 8);
    foot->layout()->setSpacing(6);
    packed<QVBoxLayout>({verticalScroller(settings), divider(Qt::Horizontal), foot}, this);
    showWithGroup(queueButtons, ControlGroup::QueueButtons, navigator);
}

QWidget *SidePanel::makeSettings(Controller &controller, const Navigator &navigator)
{
    auto *main = new MainSettings(controller);
    m_limitRow = main->limitRow();
    auto *commands = new CommandsFold(controller);
    auto *folds = new SettingsFolds(controller, Side::Run);
    QWidget *ofTheRun = packed<QVBoxLayout>({divider(Qt::Horizontal), commands, folds});
    QWidget *all = packed<QVBoxLayout>({main, ofTheRun});
    auto *found = new FoundSettings(controller);
    QLineEdit *search = makeSettingsSearch();
    connect(search, &QLineEdit::textChanged, this, [all, found](const QString &words) {
        all->setVisible(words.trimmed().isEmpty());
        found->search(words);
    });
    // The heading holds the place of the search, so that the limit is always at the same spot.
    QLabel *heading = plainLabel(Tr::tr("Settings"), kStrongType);
    heading->setFixedHeight(search->sizeHint().height());
    QWidget *settings = packed<QVBoxLayout>({heading, search, all, found});
    static_cast<QBoxLayout *>(settings->layout())->addStretch();

    navigator.follow(this, [=](const Workspace &now) {
        const bool showsAll = now.shows(ControlGroup::Settings);
        if (!showsAll)
            search->clear();
        heading->setVisible(!showsAll);
        search->setVisible(showsAll);
        ofTheRun->setVisible(showsAll);
        main->setShowsAll(showsAll);
    });

    const auto refresh = [main, commands, folds, found] {
        found->refresh();
        commands->refresh();
        main->refresh();
        folds->refresh();
    };
    const Playhead *playhead = &controller.bench().view().playhead();
    connect(&controller.bench(), &Workbench::changed, this, refresh);
    // The settings at the playhead change only as it passes a command.
    connect(playhead, &Playhead::moved, this, [this, &controller, playhead, refresh] {
        const std::size_t passed = controller.scenario().commandsUpTo(playhead->time()).size();
        if (std::exchange(m_commandsShown, passed) != passed)
            refresh();
    });
    refresh();
    return settings;
}

} // namespace qs
