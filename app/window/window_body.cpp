#include "window_body.h"

#include "code_edit.h"
#include "code_panel.h"
#include "course_window.h"
#include "documents.h"
#include "start_page.h"

#include <QSplitter>

namespace qs {

WindowBody::WindowBody(Navigator &navigator, QWidget *settings, CourseWindow &course,
                       CodeFiles &code, Documents &documents, QWidget *area)
    : m_navigator(navigator), m_course(course), m_area(area),
      m_settingsSide(packed<QHBoxLayout>({settings, divider(Qt::Vertical)})),
      m_codeSide(makeCodeSide(code)), m_splitter(new QSplitter), m_home(makeHome(documents)),
      m_shown(navigator.workspace())
{
    m_splitter->setAutoFillBackground(true);
    m_splitter->setBackgroundRole(QPalette::AlternateBase);
    m_splitter->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->setHandleWidth(1);
    m_splitter->addWidget(m_codeSide);
    m_splitter->addWidget(area);
    for (QWidget *side : {m_settingsSide, course.side()})
        side->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    m_work = packed<QHBoxLayout>({m_settingsSide, course.side(), m_splitter});
    packed<QVBoxLayout>({m_work, m_home}, this);

    connect(&course, &CourseWindow::focusReleased, area, qOverload<>(&QWidget::setFocus));
    navigator.follow(this, [this](const Workspace &now) { showWorkspace(now); });
}

QWidget *WindowBody::makeCodeSide(CodeFiles &code)
{
    auto *side = new QWidget;
    fillWhenShown(side, [this, side, &code] {
        code.session().ensureDraft();
        auto *panel = new CodePanel(code);
        packed<QHBoxLayout>({panel}, side)->layout()->setContentsMargins(12, 10, 0, 10);
        side->setFocusProxy(panel);
        m_course.useEditor(*panel->findChild<CodeEdit *>(QStringLiteral("codeText")));
        connect(panel, &CodePanel::leaveAsked, m_area, qOverload<>(&QWidget::setFocus));
    });
    return side;
}

QWidget *WindowBody::makeHome(Documents &documents)
{
    auto *home = new QWidget;
    fillWhenShown(home, [this, home, &documents] {
        m_startPage = new StartPage(m_navigator);
        packed<QVBoxLayout>({m_startPage}, home)->setFocusProxy(m_startPage);
        connect(m_startPage, &StartPage::documentChosen, &documents, &Documents::open);
    });
    return home;
}

void WindowBody::showWorkspace(const Workspace &now)
{
    using Side = Workspace::Side;
    const Workspace before = std::exchange(m_shown, now);
    const std::optional<Side> side = now.sidePanel();
    showOnly({{m_settingsSide, side == Side::Settings},
              {m_course.side(), side == Side::Lessons},
              {m_codeSide, side == Side::Code}});
    showOnly({{m_work, !now.isHome()}, {m_home, now.isHome()}});
    if (side == Side::Code && before.sidePanel() != Side::Code) {
        const int editor = now.lesson() == Workspace::OpenLesson::CodePage ? 4150 : 4400;
        m_splitter->setSizes({editor, 10'000 - editor});
    }
    moveFocus(before, now);
}

void WindowBody::moveFocus(const Workspace &before, const Workspace &now)
{
    using Side = Workspace::Side;
    const bool hasMoved = before.isHome() != now.isHome() || before.side() != now.side();
    const QWidget *focused = window()->focusWidget();
    if (hasMoved && now.isHome())
        m_home->setFocus();
    else if (hasMoved && now.sidePanel() == Side::Code)
        m_codeSide->setFocus();
    else if (hasMoved && now.side() == Side::Lessons && now.lesson() == Workspace::OpenLesson::None)
        m_course.focusPanel();
    else if (hasMoved || before.isPresenting() != now.isPresenting()
             || (focused != nullptr && isVisible() && !focused->isVisible()))
        m_area->setFocus();
}

void WindowBody::focusLessonPage()
{
    if (m_shown.side() != Workspace::Side::Lessons)
        return;
    if (m_shown.sidePanel() == Workspace::Side::Code)
        m_codeSide->setFocus();
    else if (!m_course.side()->isAncestorOf(window()->focusWidget()))
        m_area->setFocus();
}

void WindowBody::findPreset()
{
    m_navigator.go(&Workspace::goHome);
    if (m_startPage != nullptr)
        m_startPage->focusSearch();
}

} // namespace qs
