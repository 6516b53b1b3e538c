#include "start_page.h"

#include "controls.h"
#include "format.h"
#include "home_card.h"
#include "last_work.h"
#include "preset_list.h"
#include "presets.h"
#include "program_language.h"
#include "tr.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace qs {

StartPage::StartPage(Navigator &navigator)
    : m_navigator(navigator),
      m_continue(new HomeCard("wayContinue", HomeIcon::Run, Tr::tr("Continue"), {})),
      m_learn(new HomeCard(
          "wayLearn", HomeIcon::Lesson, Tr::tr("Learn"),
          Tr::tr(
              "A course that begins with what a limit is, and ends with a limiter of your own."))),
      m_search(new QLineEdit), m_presets(new PresetList)
{
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::AlternateBase);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    QWidget *ways = makeWays();
    QWidget *presets = makePresets();
    ways->setMaximumWidth(520);
    presets->setMaximumWidth(860);
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(20, 14, 20, 14);
    row->setSpacing(20);
    row->addStretch();
    row->addWidget(ways, 42);
    row->addWidget(presets, 58);
    row->addStretch();
    offerLastWork();
}

QWidget *StartPage::makeWays()
{
    auto *play = new HomeCard(
        "wayPlay", HomeIcon::Run, Tr::tr("Play with a preset"),
        Tr::tr("Pick a ready-made run from the list, change its settings, and see what happens."));
    auto *write = new HomeCard(
        "wayWrite", HomeIcon::Code, Tr::tr("Write a limiter"),
        Tr::tr("Run your own JavaScript or Python on the stage, and have it checked."));
    auto *find =
        new HomeCard("wayFind", HomeIcon::Curve, Tr::tr("Find a limit for my server"),
                     Tr::tr("Paste a request, and get a limit and retries that were tried on it."));
    connect(m_continue, &QPushButton::clicked, this, &StartPage::continueLastWork);
    connect(m_learn, &QPushButton::clicked, this,
            [this] { m_navigator.startAt(Workspace::Side::Lessons); });
    connect(play, &QPushButton::clicked, this, &StartPage::focusSearch);
    connect(write, &QPushButton::clicked, this,
            [this] { m_navigator.startAt(Workspace::Side::Code); });
    connect(find, &QPushButton::clicked, this, [this] {
        m_navigator.startAt(Workspace::Side::Settings);
        m_navigator.go(&Workspace::showProbe);
    });
    QWidget *ways = packed<QVBoxLayout>(
        {plainLabel(Tr::tr("What would you like to do?"), {22, QFont::DemiBold})});
    auto *column = static_cast<QBoxLayout *>(ways->layout());
    column->setSpacing(8);
    for (HomeCard *card : {m_continue, m_learn, play, write, find})
        column->addWidget(card, 1);
    column->addStretch();
    ways->setBackgroundRole(QPalette::AlternateBase);
    return verticalScroller(ways);
}

void StartPage::keyPressEvent(QKeyEvent *event)
{
    if (isPlainKey(*event) && !event->text().isEmpty()
        && event->text().front().isLetterOrNumber()) {
        focusSearch();
        m_search->insert(event->text());
    } else {
        QWidget::keyPressEvent(event);
    }
}

void StartPage::showEvent(QShowEvent * /*event*/)
{
    offerLastWork();
}

void StartPage::offerLastWork()
{
    const std::optional<LastWork> last = lastWork();
    m_continue->setVisible(last.has_value());
    setFocusProxy(last ? m_continue : m_learn);
    if (!last)
        return;
    const QString title = firstSentences(printable(last->title), 80);
    const bool isLesson = last->kind == LastWork::Kind::Lesson;
    m_continue->describe(isLesson                       ? HomeIcon::Lesson
                         : languageOfName(last->source) ? HomeIcon::Code
                                                        : HomeIcon::Run,
                         isLesson ? Tr::tr("The lesson “%1”, where you left it.").arg(title)
                                  : Tr::tr("The file “%1”.").arg(title));
    m_continue->setToolTip(isLesson ? QString() : plainTip(last->source));
}

void StartPage::continueLastWork()
{
    const std::optional<LastWork> last = lastWork();
    if (!last)
        offerLastWork(); // The file has gone while Home was open.
    else if (last->kind == LastWork::Kind::Lesson)
        m_navigator.openLesson(last->source);
    else
        openDocument(last->source);
}

void StartPage::openDocument(const QString &source)
{
    m_navigator.startAt(Workspace::Side::Settings);
    emit documentChosen(source);
}

QWidget *StartPage::makePresets()
{
    PresetList *list = m_presets;
    QLabel *none =
        plainLabel(Tr::tr("No preset matches those words."), kBodyType, QPalette::PlaceholderText);
    none->hide();
    m_search->setObjectName(QStringLiteral("findPreset"));
    m_search->setPlaceholderText(Tr::tr("Find a preset: try “retry”, “pool” or “slow”"));
    m_search->setAccessibleName(Tr::tr("Find a preset"));
    m_search->setClearButtonEnabled(true);
    connect(m_search, &QLineEdit::textChanged, list, [list, none](const QString &words) {
        list->search(words);
        none->setVisible(list->currentItem() == nullptr);
    });
    connect(m_search, &QLineEdit::returnPressed, list, &PresetList::chooseCurrent);
    connect(list, &PresetList::chosen, this,
            [this](const QString &name) { openDocument(presetPath(name)); });
    QWidget *card = packed<QVBoxLayout>({m_search, none, list}, new Card);
    card->layout()->setContentsMargins(12, 12, 8, 8);
    card->layout()->setSpacing(6);
    return card;
}

void StartPage::focusSearch()
{
    m_presets->search(m_search->text());
    m_search->setFocus();
    m_search->selectAll();
}

} // namespace qs
