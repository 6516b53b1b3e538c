#pragma once

#include "watch_order.h"

#include <QDialog>

class QCheckBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace qs {

class WrappedLabel;

/// Asks where a watch listens, and to which server it passes requests on.
class WatchDialog final : public QDialog
{
    Q_OBJECT

public:
    explicit WatchDialog(QWidget *parent);

    /// Throws an `InputError`, unless the dialog can be accepted.
    WatchOrder order() const;

private:
    void refresh();

    QFormLayout *m_form;
    QLineEdit *m_url;
    QLineEdit *m_caFile;
    QLayout *m_certificates;
    QCheckBox *m_injects;
    QSpinBox *m_port;
    WrappedLabel *m_verdict;
    QPushButton *m_watch = nullptr;
};

} // namespace qs
