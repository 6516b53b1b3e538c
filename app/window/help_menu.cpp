#include "help_menu.h"

#include "manual_window.h"
#include "tour_guide.h"
#include "tr.h"

#include <QMenu>
#include <QMessageBox>

namespace qs {

HelpMenu::HelpMenu(QWidget &window) : m_window(window), m_lookup(window)
{
    connect(&m_lookup, &TermLookup::asked, this,
            [this](const QString &term) { manual().showGlossary(term); });
}

void HelpMenu::fillMenu(QMenu &menu, TourGuide &tour)
{
    const auto add = [&](const char *name, const QString &text, const QKeySequence &keys,
                         const std::function<void()> &act) {
        menu.addAction(text, keys, this, act)->setObjectName(QLatin1String(name));
    };
    add("showTour", Tr::tr("&Tour"), {}, [&tour] { tour.start(); });
    menu.addSeparator();
    add("showManual", Tr::tr("&Manual"), Qt::Key_F1,
        [this] { manual().showPage(QStringLiteral("README.md")); });
    add("showKeys", Tr::tr("&Keys"), {},
        [this] { manual().showPage(QStringLiteral("docs/window.md#keys")); });
    add("showGlossary", Tr::tr("&Glossary"), Qt::SHIFT | Qt::Key_F1,
        [this] { manual().showGlossary({}); });
    menu.addSeparator();
    add("showAbout", Tr::tr("&About Queuescope"), {}, [this] { showAbout(); });
}

ManualWindow &HelpMenu::manual()
{
    if (m_manual == nullptr)
        m_manual = new ManualWindow(&m_window);
    return *m_manual;
}

void HelpMenu::showAbout()
{
    auto *box = new QMessageBox(QMessageBox::NoIcon, Tr::tr("About Queuescope"),
                                Tr::tr("Queuescope %1").arg(QCoreApplication::applicationVersion()),
                                QMessageBox::Close, &m_window);
    box->setInformativeText(
        Tr::tr("It makes concurrent request queues visible: to teach with, to write limiters in, "
               "and to choose a limit for a real server.\n\nIt is running on Qt %1.")
            .arg(QLatin1String(qVersion())));
    box->setIconPixmap(QIcon(QStringLiteral(":/desktop/icon.ico")).pixmap(64));
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace qs
