#pragma once

#include "probe_report.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace qs {

/// Asks what to probe, and how. A curl command that is pasted as the address fills in the rest.
class ProbeForm final : public QWidget
{
    Q_OBJECT

public:
    /// `go` stands beside the address.
    explicit ProbeForm(QWidget *go);

    bool hasAddress() const;
    /// Throws an `InputError`.
    ProbeOrder order() const;
    void setLocked(bool locked);
    /// Each line of the file becomes a body. An empty path goes back to the body that is typed.
    void useRecords(const QString &path);

signals:
    void edited();
    void entered();
    void failed(const QString &message);

private:
    void layOut(QWidget *go);
    void followAddress(const QString &text);
    void followBody();
    void fillFrom(const RequestPlan &plan);
    void chooseCertificates();

    QLineEdit *m_url;
    QComboBox *m_method;
    QPlainTextEdit *m_headers;
    QPlainTextEdit *m_body;
    QPushButton *m_records;
    QSpinBox *m_jobs;
    QSpinBox *m_maxLimit;
    QSpinBox *m_maxRequests;
    QSpinBox *m_seconds;
    QLineEdit *m_caFile;
    QPushButton *m_chooseCaFile;
    /// Byte for byte, which a box for text would not keep.
    QByteArrayList m_bodies;
    QString m_typedBody; ///< While records take its place.
    bool m_allowsHttp2 = true;
    qsizetype m_addressLength = 0;
};

} // namespace qs
