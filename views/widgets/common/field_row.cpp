#include "field_row.h"

#include "controls.h"
#include "field_text.h"
#include "input_error.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace qs {

FieldRow::FieldRow(const FieldInfo &field)
    : m_field(field), m_help(new WrappedLabel(field.help, {11}, QPalette::PlaceholderText)),
      m_mark(changeMark())
{
    setObjectName(QString::fromStdString(field.path));
    if (field.help.isEmpty())
        m_help->hide();

    auto *row = new QHBoxLayout;
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(3);
    column->addLayout(row);

    const FieldType type = field.range.type;
    QWidget *control = nullptr;
    if (type == FieldType::Flag) {
        control = m_flag = new QCheckBox(field.label);
        connect(m_flag, &QCheckBox::clicked, this, [this](bool on) { emit edited(on); });
    } else if (type == FieldType::Choice) {
        control = m_choice = new QComboBox;
        for (const Choice &choice : field.range.choices)
            m_choice->addItem(choice.label);
        connect(m_choice, &QComboBox::activated, this, [this](int index) {
            const std::string &name = m_field.range.choices[index].name;
            emit edited(name.empty() ? FieldValue(nullptr) : FieldValue(name));
        });
        ignoreWheel(m_choice);
    } else if (type == FieldType::Sentences) {
        control = m_sentences = new WrappedLabel({}, {12});
    } else {
        buildEntry();
        control = m_entry;
    }
    control->setAccessibleName(field.label);
    control->setAccessibleDescription(field.help);

    if (type != FieldType::Flag) {
        const QString unit = unitSymbol(field.range.unit);
        row->addWidget(new WrappedLabel(unit.isEmpty() ? field.label
                                                       : Tr::tr("%1, %2").arg(field.label, unit)),
                       1);
    }
    const bool needsOwnLine =
        m_shape != nullptr || m_sentences != nullptr || type == FieldType::Curve;
    if (needsOwnLine)
        column->addWidget(control);
    else
        row->addWidget(control, type == FieldType::Text ? 2 : 0);
    if (m_shape != nullptr)
        row->addWidget(m_shape);
    row->insertWidget(1, m_mark, 0, Qt::AlignRight);
    column->addWidget(m_help);
}

void FieldRow::buildEntry()
{
    const FieldRange &range = m_field.range;
    m_entry = new QLineEdit;
    m_entry->setMaxLength(std::numeric_limits<int>::max());
    m_entry->setPlaceholderText(range.unsetMeans.isEmpty() ? range.nullMeans : range.unsetMeans);
    connect(m_entry, &QLineEdit::editingFinished, this, &FieldRow::commitText);
    if (range.type == FieldType::Spread) {
        m_shape = new QComboBox;
        m_shape->addItems({Tr::tr("Fixed"), Tr::tr("Low, high"), Tr::tr("Mean"),
                           Tr::tr("Median, p99"), Tr::tr("List")});
        m_shape->setAccessibleName(Tr::tr("Distribution of %1").arg(m_field.label));
        m_shape->setToolTip(
            Tr::tr("Fixed, uniform, exponential, lognormal, or one value for each job"));
        ignoreWheel(m_shape);
        connect(m_shape, &QComboBox::activated, this, &FieldRow::changeShape);
    } else if (range.type == FieldType::Curve) {
        m_entry->setPlaceholderText(Tr::tr("Such as 1: 1, 4: 2, 8: 6"));
    } else if (range.type != FieldType::Text) {
        m_entry->setFixedWidth(104);
        m_entry->setAlignment(Qt::AlignRight);
    }
}

void FieldRow::setDefault(const FieldValue &value)
{
    m_default = value;
    setToolTip(plainTip(Tr::tr("%1 in a scenario file. By default: %2")
                            .arg(objectName(), m_field.range.display(value))));
}

void FieldRow::setValue(const FieldValue &value)
{
    m_mark->setVisible(m_default && value != m_default);
    if (m_flag != nullptr)
        m_flag->setChecked(std::get<bool>(value));
    if (m_choice != nullptr)
        m_choice->setCurrentText(m_field.range.display(value));
    if (m_sentences != nullptr)
        m_sentences->setText(fieldText(value, m_field.range));
    // What the user is typing stays, unless the value itself has changed.
    if (m_entry == nullptr || (m_value == value && m_entry->isModified()))
        return;
    m_value = value;
    if (const QString text = fieldText(value, m_field.range); text != m_entry->text()) {
        m_entry->setText(text);
        m_entry->setCursorPosition(0);
        showHelp();
    }
    if (const auto *spread = std::get_if<Distribution>(&value))
        m_shape->setCurrentIndex(static_cast<int>(spread->kind));
}

void FieldRow::commitText()
{
    if (!m_entry->isModified())
        return;
    try {
        const auto kind =
            static_cast<Distribution::Kind>(m_shape != nullptr ? m_shape->currentIndex() : 0);
        const FieldValue value = parseFieldText(m_entry->text(), m_field.range, kind);
        m_entry->setModified(false);
        showHelp();
        if (value != m_value)
            emit edited(value);
    } catch (const InputError &error) {
        showHelp(error.message());
    }
}

// The new shape keeps the size of the old one, so that there is always something to run.
void FieldRow::changeShape()
{
    using Kind = Distribution::Kind;
    const auto kind = static_cast<Kind>(m_shape->currentIndex());
    const auto *old = m_value ? std::get_if<Distribution>(&*m_value) : nullptr;
    if (old != nullptr && old->kind == kind)
        return;
    const double size = old != nullptr && old->scale() > 0 ? old->scale() : 1000;
    Distribution spread{kind, size};
    if (kind == Kind::Uniform)
        spread = Distribution::uniform(0, size);
    else if (kind == Kind::Lognormal)
        spread.second = std::min(4 * size, m_field.range.max);
    else if (kind == Kind::List)
        spread = {kind, 0, 0, std::vector{size}};
    emit edited(spread);
}

void FieldRow::showHelp(const QString &problem)
{
    m_help->setText(problem.isEmpty() ? m_field.help : problem);
    m_help->setHidden(m_help->text().isEmpty());
    m_help->setForegroundRole(problem.isEmpty() ? QPalette::PlaceholderText : QPalette::BrightText);
}

} // namespace qs
