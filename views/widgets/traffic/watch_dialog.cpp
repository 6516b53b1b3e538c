#include "watch_dialog.h"

#include "certificate_row.h"
#include "controls.h"
#include "flat_style.h"
#include "upstream.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

namespace qs {

WatchDialog::WatchDialog(QWidget *parent)
    : QDialog(parent), m_form(new QFormLayout(this)), m_url(new QLineEdit), m_caFile(new QLineEdit),
      m_certificates(certificateRow(m_caFile)),
      m_injects(
          new QCheckBox(Tr::tr("&Begin with the side panel's limit, delay, errors and events"))),
      m_port(new QSpinBox), m_verdict(new WrappedLabel({}, {13, QFont::Medium}))
{
    setWindowTitle(Tr::tr("Watch my client"));
    m_url->setMinimumWidth(420);
    m_url->setObjectName(QStringLiteral("upstream"));
    m_url->setPlaceholderText(Tr::tr("http://localhost:8080, or empty for the embedded server"));
    m_injects->setObjectName(QStringLiteral("injects"));
    m_port->setObjectName(QStringLiteral("port"));
    m_port->setRange(0, std::numeric_limits<quint16>::max());
    m_port->setSpecialValueText(Tr::tr("Any free one"));
    m_port->setValue(3000);
    m_verdict->setObjectName(QStringLiteral("verdict"));
    m_verdict->setMinimumHeight(36);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    m_watch = buttons->addButton(Tr::tr("Watch"), QDialogButtonBox::AcceptRole);
    m_watch->setObjectName(QStringLiteral("startWatch"));
    m_watch->setProperty(FlatStyle::kPrimary, true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto *trusted = new QLabel(Tr::tr("T&rusted certificates"));
    trusted->setBuddy(m_caFile);
    m_form->setContentsMargins(20, 18, 20, 16);
    m_form->setSpacing(8);
    m_form->setSizeConstraint(QLayout::SetMinimumSize);
    m_form->addRow(new WrappedLabel(Tr::tr("Give your program Queuescope's address in place of its "
                                           "server's, and the stage shows its requests.")));
    m_form->addRow(Tr::tr("&Port on 127.0.0.1"), m_port);
    m_form->addRow(Tr::tr("Your &server (upstream)"), m_url);
    m_form->addRow(trusted, m_certificates);
    m_form->addRow(QString(), m_injects);
    m_form->addRow(m_verdict);
    m_form->addRow(buttons);
    m_watch->setDefault(true);
    m_url->setFocus();
    for (const QLineEdit *entry : {m_url, m_caFile})
        connect(entry, &QLineEdit::textChanged, this, &WatchDialog::refresh);
    connect(m_port, &QSpinBox::valueChanged, this, &WatchDialog::refresh);
    refresh();
}

WatchOrder WatchDialog::order() const
{
    WatchOrder order{static_cast<quint16>(m_port->value())};
    if (m_url->text().trimmed().isEmpty())
        return order;
    Endpoint upstream{m_url->text()};
    if (usesTls(upstream))
        upstream.caFile = m_caFile->text().trimmed();
    checkUpstream(upstream, order.port);
    return {order.port, upstream, m_injects->isChecked()};
}

void WatchDialog::refresh()
{
    m_form->setRowVisible(m_certificates, usesTls({m_url->text()}));
    m_injects->setEnabled(!m_url->text().trimmed().isEmpty());
    const auto say = [this](const QString &text, bool alarming) {
        m_verdict->setText(text);
        m_verdict->setForegroundRole(alarming ? QPalette::BrightText : QPalette::PlaceholderText);
    };
    try {
        const std::optional<Endpoint> upstream = order().upstream;
        if (!upstream)
            say(Tr::tr("The embedded server answers, with the side panel's settings."), false);
        else if (leavesMachine(*upstream))
            say(Tr::tr("The requests will leave this machine, for %1.").arg(shownHost(*upstream)),
                true);
        else
            say(Tr::tr("Each request is passed on. No header, query or body is kept."), false);
        m_watch->setEnabled(true);
    } catch (const InputError &error) {
        say(error.message(), true);
        m_watch->setEnabled(false);
    }
}

} // namespace qs
