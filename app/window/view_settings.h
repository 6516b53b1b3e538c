#pragma once

#include <QObject>

class QMenu;

namespace qs {

/// The colour scheme and reduced motion, kept between starts.
class ViewSettings final : public QObject
{
    Q_OBJECT

public:
    ViewSettings();

    void fillMenu(QMenu &menu);
    /// To be called again when the platform's palette changes.
    static void apply();
};

} // namespace qs
