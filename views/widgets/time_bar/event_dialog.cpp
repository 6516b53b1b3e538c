#include "event_dialog.h"

#include "controls.h"
#include "field_row.h"
#include "fields.h"

#include <QDialogButtonBox>
#include <QLineEdit>

namespace qs {

EventDialog::EventDialog(const TimedEvent &event, Action action, QWidget *parent)
    : QDialog(parent), m_fromField{"event.from",
                                   momentRange(),
                                   event.to ? Tr::tr("From") : Tr::tr("At"),
                                   {}},
      m_toField{"event.to", momentRange(), Tr::tr("Until"), {}},
      m_jobField{"event.job", jobIdRange(), Tr::tr("Job"), {}}, m_action(std::move(action)),
      m_from(event.from), m_to(event.to.value_or(event.from)), m_isSpan(event.ending.has_value()),
      m_rows(new QVBoxLayout(this)), m_problem(plainLabel({}, {13}, QPalette::BrightText))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(Tr::tr("Edit the event"));
    setMinimumWidth(340);
    m_rows->setSpacing(10);
    m_rows->addWidget(new WrappedLabel(event.label, kStrongType));
    // A spike's length follows from its jobs, so it moves as a whole.
    addRow(m_fromField, toMs(m_from), [this](const FieldValue &value) {
        const Time before = std::exchange(m_from, fromMs(std::get<double>(value)));
        m_to += m_isSpan ? Time() : m_from - before;
    });
    if (m_isSpan)
        addRow(m_toField, toMs(m_to),
               [this](const FieldValue &value) { m_to = fromMs(std::get<double>(value)); });
    addRowsOfAction();
    m_rows->addWidget(m_problem);
    m_problem->hide();

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &EventDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons->addButton(Tr::tr("Delete"), QDialogButtonBox::ResetRole),
            &QPushButton::clicked, this, [this] {
                reject();
                emit removalAsked();
            });
    m_rows->addWidget(buttons);
}

void EventDialog::addRow(const FieldInfo &field, const FieldValue &value,
                         const std::function<void(const FieldValue &)> &set)
{
    auto *row = new FieldRow(field);
    row->setValue(value);
    connect(row, &FieldRow::edited, this, [row, set](const FieldValue &edited) {
        set(edited);
        row->setValue(edited);
    });
    m_rows->addWidget(row);
}

void EventDialog::addRowsOfAction()
{
    if (auto *limit = std::get_if<SetLimit>(&m_action)) {
        addRow(*fields::kLimit, fields::kLimit.wrap(limit->limit),
               [limit](const FieldValue &value) { limit->limit = fields::kLimit.unwrap(value); });
    } else if (auto *added = std::get_if<AddJobs>(&m_action)) {
        for (const Field<JobGroup> *field : {&*fields::kGroupCount, &*fields::kGroupGap}) {
            addRow(*field, field->get(added->group),
                   [added, field](const FieldValue &value) { field->set(added->group, value); });
        }
    } else if (auto *set = std::get_if<SetServer>(&m_action)) {
        for (const Field<ServerSettings> &field : serverFields()) {
            if (set->change.sets(field.member))
                addRow(field, field.get(set->change.values()),
                       [set, &field](const FieldValue &value) {
                           addToChange(set->change, field, value);
                       });
        }
    } else if (const JobId job = Command{{}, m_action}.job(); job != JobId::None) {
        addRow(m_jobField, static_cast<double>(number(job)), [this](const FieldValue &value) {
            Command command{{}, m_action};
            command.setJob(static_cast<JobId>(std::get<double>(value)));
            m_action = command.action;
        });
    }
}

void EventDialog::accept()
{
    // A row that could not read what was typed says why, and still holds the text.
    if (std::ranges::any_of(findChildren<QLineEdit *>(), &QLineEdit::isModified))
        return;
    if (m_isSpan && m_to <= m_from) {
        m_problem->setText(Tr::tr("It must end after it begins."));
        m_problem->show();
        return;
    }
    QDialog::accept();
}

} // namespace qs
