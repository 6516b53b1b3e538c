#pragma once

#include "destination.h"

#include <QObject>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLayout;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;

namespace qs {

/// The rows of the upload dialog that say how files are sent. Only those show that the URL and the
/// method have a use for.
class ProtocolRows final : public QObject
{
    Q_OBJECT

public:
    /// Appends its rows to `form`.
    explicit ProtocolRows(QFormLayout &form);

    void followUrl(const QString &url);
    bool isResumable() const { return m_isForS3 || isForTus(); }
    /// Completes a destination that has the URL. Throws an `InputError`.
    void fill(Destination &destination) const;

signals:
    void changed();

private:
    void addMethodRows();
    void addS3Rows();
    void addPartsRow();
    QLayout *addRow(const QString &text, std::initializer_list<QWidget *> widgets);
    bool isForTus() const;
    bool hasForm() const;
    void showRows();

    QFormLayout &m_form;
    bool m_isForS3 = false;
    bool m_isPresigned = false;
    QComboBox *m_method;
    QCheckBox *m_detectType;
    QLineEdit *m_field;
    QPlainTextEdit *m_fields;
    QLineEdit *m_endpoint = nullptr;
    QLineEdit *m_region = nullptr;
    QLineEdit *m_keyId = nullptr;
    QLineEdit *m_secretKey = nullptr;
    QLineEdit *m_sessionToken = nullptr;
    QSpinBox *m_partSize;
    QSpinBox *m_partsAtOnce;
    QLayout *m_methodRow = nullptr;
    QLayout *m_storeRow = nullptr;
    QLayout *m_keysRow = nullptr;
    QLayout *m_partsRow = nullptr;
};

} // namespace qs
