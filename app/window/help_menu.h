#pragma once

#include "term_lookup.h"

class QMenu;

namespace qs {

class ManualWindow;
class TourGuide;

/// The tour, the manual, the keys, the glossary and About.
class HelpMenu final : public QObject
{
    Q_OBJECT

public:
    explicit HelpMenu(QWidget &window);

    void fillMenu(QMenu &menu, TourGuide &tour);

private:
    ManualWindow &manual();
    void showAbout();

    QWidget &m_window;
    TermLookup m_lookup;
    ManualWindow *m_manual = nullptr;
};

} // namespace qs
