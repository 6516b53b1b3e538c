#pragma once

#include "field.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace qs {

class WrappedLabel;

/// The control for any one field of a scenario, with its label and a line of help.
class FieldRow final : public QWidget
{
    Q_OBJECT

public:
    explicit FieldRow(const FieldInfo &field);

    void setValue(const FieldValue &value);
    /// From now on, any other value is marked.
    void setDefault(const FieldValue &value);

signals:
    void edited(const qs::FieldValue &value);

private:
    void buildEntry();
    void commitText();
    void changeShape();
    void showHelp(const QString &problem = {});

    const FieldInfo &m_field;
    std::optional<FieldValue> m_value;
    QCheckBox *m_flag = nullptr;
    QComboBox *m_choice = nullptr;
    QComboBox *m_shape = nullptr;
    QLabel *m_sentences = nullptr;
    QLineEdit *m_entry = nullptr;
    WrappedLabel *m_help = nullptr;
    QLabel *m_mark;
    std::optional<FieldValue> m_default;
};

} // namespace qs
